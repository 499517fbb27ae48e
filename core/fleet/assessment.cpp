#include "core/fleet/assessment.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/command/job_json.hpp"
#include "core/judge/job_verdict.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {

Json workload_to_json(const Workload& workload) {
  return {{"jobs", jobs_to_json(workload.jobs)},
          {"for", workload.project},
          {"require_device", workload.require_device},
          {"waive", waivers_to_json(workload.waivers)}};
}

Workload read_workload(const Field& root) {
  return {read_jobs(root["jobs"]), root["for"].text(), root["require_device"].flag(),
          read_waivers(root["waive"], "the report")};
}

int gravity(Status status) {
  constexpr std::array k_order{Status::validated, Status::compatible, Status::risky, Status::unknown,
                               Status::incompatible};
  return static_cast<int>(std::ranges::find(k_order, status) - k_order.begin());
}

Status Assessment::status() const {
  const Status own = machine.status();
  Status worst = builds.empty() || own == Status::risky || own == Status::incompatible ? own : Status::validated;
  for (const auto& build : builds) worst = std::ranges::max(worst, build.status(), {}, gravity);
  return worst;
}

std::vector<const Finding*> Assessment::troubles() const {
  std::vector<const Finding*> all;
  for (const auto& build : builds) {
    for (const auto& finding : build.findings) all.push_back(&finding);
  }
  for (const auto& finding : machine.findings) all.push_back(&finding);
  std::ranges::stable_sort(all, {}, &Finding::severity);
  Strings seen;
  std::erase_if(all, [&](const Finding* finding) {
    const bool repeats = has(seen, finding->rule);
    add_once(seen, finding->rule);
    return repeats || finding->severity == Severity::note;
  });
  return all;
}

Assessment assess(const Subject& subject, const Terms& terms) {
  constexpr std::chrono::seconds k_time{5};
  const Workload& workload = subject.workload;
  World world{terms.knowledge, subject.inventory, terms.assumed};
  if (!workload.project.empty()) world.project = parse_project(workload.project, terms.knowledge.projects());
  world.waivers = workload.waivers;
  world.waivers.insert(world.waivers.end(), terms.waivers.begin(), terms.waivers.end());
  world.deadline = std::chrono::steady_clock::now() + k_time;
  if (workload.require_device) world.need = Need::gpu;
  Assessment assessment{judge_machine(world), {}};
  for (const auto& job : workload.jobs)
    assessment.builds.push_back(terms.with_advice ? judge(world, {job}) : judge_job(world, job));
  return assessment;
}

std::string build_label(const Verdict& build) { return quote_words(build.configurations.front().command); }

}  // namespace syclcheck

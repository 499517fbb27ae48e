#include "core/answer/judge.hpp"

#include "core/answer/advice.hpp"
#include "core/judge/job_verdict.hpp"

namespace syclcheck {

Verdict judge(const World& world, const std::vector<Job>& jobs) {
  Verdict verdict;
  verdict.knowledge = world.knowledge.edition();
  // Plain C++ beside the device code neither runs on a device nor needs to be a validated configuration.
  std::optional<Result> run;
  std::optional<bool> validated;
  for (const auto& job : jobs) {
    Verdict one = judge_job(world, job);
    add_advice(world, job, one);
    verdict.merge(one);
    if (one.configurations.front().targets == Strings{"host"} && one.run != Result::fails) continue;
    run = std::max(run.value_or(Result::ok), one.run);
    validated = validated.value_or(true) && one.validated;
  }
  verdict.run = run.value_or(Result::unknown);
  verdict.validated = validated.value_or(verdict.validated);
  constexpr size_t k_most_suggestions = 20;
  Strings ids;
  for (const auto& waiver : world.waivers) {
    if (world.knowledge.find_rule(waiver.rule) != nullptr) continue;
    if (ids.empty()) ids = world.knowledge.rule_ids();
    if (has(ids, waiver.rule)) continue;
    verdict.notices.push_back(waiver.origin + " waives '" + waiver.rule + "', which is not a rule." +
                              (verdict.notices.size() < k_most_suggestions ? suggestion(waiver.rule, ids) : ""));
    if (std::chrono::steady_clock::now() > world.deadline) break;
  }
  return verdict;
}

}  // namespace syclcheck

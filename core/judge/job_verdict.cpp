#include "core/judge/job_verdict.hpp"

#include "core/judge/evaluation.hpp"
#include "core/judge/link_facts.hpp"
#include "core/judge/run_stage.hpp"
#include "core/judge/selection.hpp"
#include "core/judge/validation.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

// What becomes of the link's faults when a command only compiles.
Reach reach_of_link(const Job& job, const FactSet& facts) {
  if (facts.is(Fact::command_links) || job.link_assumed) return Reach::yes;
  return job.link ? Reach::no : Reach::at_later_link;
}

Reach reach_of(Step step, const Job& job, const FactSet& facts) {
  const auto if_so = [](bool holds) { return holds ? Reach::yes : Reach::no; };
  switch (step) {
    case Step::driver:
      return if_so(!facts.is(Fact::dry_run_accepted));
    case Step::compile:
      return if_so(facts.is(Fact::command_compiles));
    case Step::device_code:
      // A driver that already objects to the toolkit does not wait for the link.
      if (facts.knows(Fact::dry_run_toolkit_error)) return Reach::yes;
      if (facts.text(Fact::target_pipeline) == "dpcpp") return reach_of_link(job, facts);
      return if_so(std::ranges::none_of(facts.list(Fact::flags_switches), [](const std::string& flag) {
        return one_of(flag, {"--cuda-host-only", "-fsyntax-only", "-E"});
      }));
    case Step::link:
      return facts.is(Fact::link_separate) ? Reach::yes : reach_of_link(job, facts);
    case Step::load:
    case Step::this_device:
      return Reach::no;
    case Step::setup:
    case Step::any_device:
      break;
  }
  return Reach::yes;
}

// The primary facts: without them, that no rule fired says nothing.
std::vector<Fact> missing_for_build(const FactSet& facts) {
  std::vector<Fact> missing;
  if (!facts.knows(Fact::compiler_family)) {
    missing.push_back(Fact::compiler_family);
  } else if (!facts.knows(Fact::compiler_version) && !facts.knows(Fact::compiler_date) &&
             !facts.knows(Fact::compiler_llvm)) {
    missing.push_back(Fact::compiler_version);
  }
  const std::string kind = facts.text(Fact::target_kind);
  const bool standalone = has(facts.list(Fact::flags_switches), "-nogpulib");
  if (kind == "nvptx" && !facts.knows(Fact::cuda_version) && !standalone) missing.push_back(Fact::cuda_version);
  if (kind == "amdgcn" && !facts.is(Fact::rocm_present) && !standalone) missing.push_back(Fact::rocm_version);
  if (facts.knows(Fact::command_unreadable)) missing.push_back(Fact::target_kind);
  return missing;
}

void judge_steps(const World& world, const Job& job, const Resolution& resolution, Verdict& verdict) {
  for (const auto& facts : resolution.configurations) {
    // A machine with no compiler for its GPU gets a job without one, so that its drivers are still judged.
    if (!facts.knows(Fact::compiler_program)) {
      add_unchecked(verdict.unknown, {"", Stage::build, {Fact::compiler_family}});
      continue;
    }
    std::array<Reach, static_cast<size_t>(Step::this_device) + 1> reach{};
    for (size_t step = 0; step < reach.size(); ++step) reach[step] = reach_of(static_cast<Step>(step), job, facts);
    evaluate_rules(
        world, facts, [&](const Rule& rule) { return reach[static_cast<size_t>(rule.step)]; }, verdict);
    if (auto missing = missing_for_build(facts); !missing.empty()) {
      add_unchecked(verdict.unknown, {"", Stage::build, std::move(missing)});
    }
  }
}

bool has_device_code(const Resolution& resolution) {
  return resolution.configurations.front().text(Fact::target_kind) != "host";
}

// The lab has run its kernels with these releases, on every kind of device that the program would use.
bool ran_in_lab(const Resolution& program, const Verdict& verdict) {
  const auto is_covered = [&](const JudgedDevice& device) {
    const bool is_cpu = device.facts.text(Fact::device_vendor) == "cpu";
    const std::string kind = is_cpu ? "cpu" : device.facts.text(Fact::device_arch);
    return device.broken || std::ranges::all_of(program.configurations, [&](const FactSet& facts) {
             return has(facts.list(Fact::lab_ran_on), kind);
           });
  };
  return verdict.run == Result::ok && !verdict.devices.empty() && std::ranges::all_of(verdict.devices, is_covered);
}

// What is merely worth knowing of code that is never made would only bury the reason.
void forget_the_program(Verdict& verdict) {
  verdict.unknown.clear();
  std::erase_if(verdict.findings, [](const Finding& finding) {
    return finding.severity == Severity::note && !finding.waiver &&
           (finding.step == Step::device_code || finding.step == Step::any_device);
  });
}

JudgedConfiguration summarise(const Job& job, const Resolution& first, const Verdict& verdict) {
  JudgedConfiguration summary{first.summary, {}, {}, {}, verdict.build, verdict.run, job.count, job.files};
  summary.source = job.files.empty() ? first.source : normal_path(job.command.directory, job.files.front());
  for (const auto& facts : first.configurations) {
    add_once(summary.targets, image_name(facts));
    for (const Fact fact :
         {Fact::compiler_label, Fact::compiler_family, Fact::compiler_version, Fact::compiler_llvm, Fact::compiler_path,
          Fact::gcc_version, Fact::gcc_path, Fact::glibc_version, Fact::host_label, Fact::cuda_version, Fact::cuda_path,
          Fact::rocm_version, Fact::rocm_path, Fact::target_pipeline}) {
      summary.facts.copy(fact, facts, fact);
    }
  }
  if (first.configurations.size() == 1 && verdict.build == Result::ok)
    summary.facts.override_with(facts_in(first.configurations.front(), {"lab."}));
  return summary;
}

}  // namespace

Verdict judge_job(const World& world, const Job& job, const Substitute& substitute) {
  Resolution first = resolve(world, job.command, substitute);
  std::optional<Resolution> link;
  if (job.link) {
    link = resolve(world, *job.link, substitute);
    add_link_facts({}, *link, nullptr);
  }
  add_link_facts(job, first, link ? &*link : nullptr);

  add_validation(world, first);
  if (link) add_validation(world, *link);

  Verdict verdict;
  judge_steps(world, job, first, verdict);
  if (link) judge_steps(world, {}, *link, verdict);
  verdict.build = result_of(verdict.findings, Stage::build);
  if (!verdict.unknown.empty()) verdict.build = std::max(verdict.build, Result::unknown);

  // DPC++ makes its device code at the link, so the link's flags decide what the program holds.
  const bool link_decides = link && link->configurations.front().text(Fact::target_pipeline) == "dpcpp";
  const Resolution& program = link_decides ? *link : first;
  const bool fails_anywhere = result_of(verdict.findings, Stage::run) == Result::fails;
  // When a kernel of `verify` has failed, the devices may tell why.
  if (has_device_code(program) && (!fails_anywhere || first.configurations.front().knows(Fact::validation_failed)))
    verdict.run = judge_devices(world, program, verdict);
  if (fails_anywhere) verdict.run = Result::fails;
  const auto all = [](const Resolution& resolution, Fact fact) {
    return std::ranges::all_of(resolution.configurations, [&](const FactSet& facts) { return facts.is(fact); });
  };
  const bool proven = all(first, Fact::validation_complete) && all(program, Fact::validation_complete);
  if (proven && verdict.run == Result::unknown) {
    verdict.run = Result::ok;
    std::erase_if(verdict.unknown, [](const Unchecked& entry) { return entry.stage == Stage::run; });
  }
  // A program that may never be built cannot be said to run.
  if (verdict.build >= Result::unknown && verdict.run != Result::fails) verdict.run = Result::unknown;
  if (verdict.build == Result::fails) forget_the_program(verdict);

  verdict.validated =
      proven || (world.project.empty() ? ran_in_lab(program, verdict) : all(first, Fact::project_validated));
  verdict.configurations.push_back(summarise(job, first, verdict));
  if (link) verdict.configurations.back().link = link->summary;
  return verdict;
}

}  // namespace syclcheck

#include "client/candidates.hpp"

#include <unistd.h>

#include "client/inputs.hpp"
#include "core/judge/job_verdict.hpp"
#include "core/judge/selection.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/shell.hpp"
#include "core/verify/trials.hpp"

namespace syclcheck {

std::function<Verdict(const Command&)> confirmer(const Invocation& invocation, const std::vector<World>& worlds,
                                                 Machine& machine, const Cache* cache) {
  if (invocation.no_probe || !invocation.snapshot.empty()) return {};
  return [&invocation, &worlds, &machine, cache](const Command& command) {
    ProbeRequest request;
    request.commands = {command};
    request.drivers = request.neighbours = false;
    // A machine of its own keeps this entry of the cache small.
    Machine asked(machine.environment(), invocation.timeout());
    Inventory inventory = probe_until_interrupted(asked, request, cache);
    machine.adopt(asked.dependencies());
    if (!asked.cacheable()) machine.never_cache();
    const auto judge_in = [&](const World& world) {
      run_elsewhere(world.inventory, inventory);
      const FactSet* surveyed = find_compiler(world.inventory, command.program);
      if (surveyed != nullptr) inventory.compilers.front().fill_from(facts_in(*surveyed, {"runtime."}));
      return judge_job({world.knowledge, inventory, world.assumed, world.project, world.runtime_is_target,
                        world.waivers, world.deadline, world.need},
                       {command});
    };
    Verdict verdict = judge_in(worlds.front());
    std::for_each(worlds.begin() + 1, worlds.end(), [&](const World& world) { verdict.merge(judge_in(world)); });
    return verdict;
  };
}

std::vector<Trial> try_kernels(const Invocation& invocation, const Command& command,
                               const std::vector<FactSet>& configurations, Machine& machine) {
  const FactSet& first = configurations.front();
  TrialPlan plan{command,
                 first.text(Fact::compiler_family),
                 first.text(Fact::command_language),
                 {},
                 first.text(Fact::cuda_path),
                 split_words(invocation.launcher),
                 invocation.build_only,
                 std::chrono::seconds(invocation.deadline_seconds)};
  for (const auto& facts : configurations) add_once(plan.kinds, facts.text(Fact::target_kind));
  if (plan.family == "acpp") plan.kinds.emplace_back("omp");
  if (plan.family == "nvcc") plan.language = "cuda";
  if (plan.kinds == Strings{"host"}) {
    throw InputError(
        "this command makes no device code, so there is nothing to verify: give it -fsycl, or a .cu or .hip source");
  }
  const InterruptScope interrupts;
  return run_trials(machine, plan, [](const std::string& line) { write_all(STDERR_FILENO, line + "\n"); });
}

}  // namespace syclcheck

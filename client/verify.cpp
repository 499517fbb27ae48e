// `syclcheck verify`: really builds and runs small kernels, and records what passed.
#include "client/inputs.hpp"
#include "client/question.hpp"
#include "client/subcommands.hpp"
#include "client/verification.hpp"
#include "core/answer/judge.hpp"

namespace syclcheck {

Reply run_verify(const Invocation& invocation, Machine& machine) {
  const Question question = read_question(invocation, machine);
  const Job& job = question.jobs.front();
  ProbeRequest request = request_for(invocation, question.jobs, machine);
  request.cpus = true;
  Inventory inventory = probe_until_interrupted(machine, request, nullptr);
  const Knowledge knowledge = load_knowledge(invocation, machine);
  World world = make_world(invocation, question, knowledge, inventory);
  const Resolution resolution = resolve(world, job.command, {});
  if (!resolution.configurations.front().knows(Fact::compiler_stamp))
    return reply_with(judge(world, question.jobs), inventory, invocation, machine);

  auto [trials, record] = run_verification(invocation, world, job.command, resolution, machine);
  // A build alone must not undo an earlier run.
  const bool has_run = invocation.build_only && !inventory.validations.empty() &&
                       judge(world, question.jobs).validated && !record.knows(Fact::validation_error);
  const std::string kept =
      has_run ? "The record of an earlier run stands." : keep_record(record, machine.environment());
  if (!has_run) inventory.validations = {record};
  if (!invocation.build_only && invocation.launcher.empty() && !record.is(Fact::validation_complete))
    world.need = std::max(world.need, Need::survey);

  // The kernels were linked, so the link's faults are no longer something to come.
  Job linked = job;
  std::erase(linked.command.arguments, "-c");
  Verdict verdict = judge(world, {linked});
  if (verdict.run == Result::ok && record.list(Fact::validation_ran).empty() && !has_run) verdict.run = Result::unknown;
  verdict.trials = std::move(trials);
  verdict.notices.push_back(kept);
  return reply_with(verdict, inventory, invocation, machine);
}

}  // namespace syclcheck

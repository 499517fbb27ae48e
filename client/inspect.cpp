// `syclcheck inspect`: will this built program run, here or on another machine?
#include <future>

#include "client/inputs.hpp"
#include "client/question.hpp"
#include "client/subcommands.hpp"
#include "core/answer/judge.hpp"
#include "core/judge/selection.hpp"
#include "core/probe/inspection.hpp"

namespace syclcheck {
namespace {

Program inspect_until_interrupted(Machine& machine, const std::string& path, Inventory& inventory) {
  const InterruptScope interrupts;
  Program program = inspect_here(machine, path, inventory);
  machine.remove_scratch();
  return program;
}

}  // namespace

Reply run_inspect(const Invocation& invocation, Machine& machine) {
  const Question question = read_question(invocation, machine);
  auto loading = std::async(std::launch::async, load_knowledge, std::cref(invocation), std::ref(machine));
  const std::string& snapshot = invocation.snapshot.empty() ? invocation.run_on : invocation.snapshot;
  const bool probes = snapshot.empty() && !invocation.no_probe;
  Inventory inventory = snapshot.empty() ? Inventory() : read_snapshot(snapshot, machine);
  Program program = probes ? inspect_until_interrupted(machine, invocation.binary, inventory) : Program();
  if (!probes || !invocation.assume.empty()) {
    // What is not assumed of the other machine is taken to be as it is here.
    if (program.facts.knows(Fact::runtime_library)) inventory.runtime.sycl = {facts_in(program.facts, {"runtime."})};
    program = inspect_for_elsewhere(machine, invocation.binary);
  }
  const Knowledge knowledge = loading.get();
  return reply_with(judge_program(make_world(invocation, question, knowledge, inventory), std::move(program)),
                    inventory, invocation, machine);
}

}  // namespace syclcheck

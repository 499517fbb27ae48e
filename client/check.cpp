// The verdict, in its three forms: this machine, one command, a build folder.
#include <future>

#include "client/cached_replies.hpp"
#include "client/inputs.hpp"
#include "client/remote.hpp"
#include "client/subcommands.hpp"
#include "core/answer/advice.hpp"
#include "core/answer/judge.hpp"

namespace syclcheck {
namespace {

Reply check_afresh(const Invocation& invocation, const Question& question, Machine& machine, const Cache* cache) {
  // The knowledge loads while the compilers are asked.
  const auto policy = invocation.no_probe || !invocation.server.empty() ? std::launch::deferred : std::launch::async;
  auto loading = std::async(policy, load_knowledge, std::cref(invocation), std::ref(machine));
  Inventory inventory = take_inventory(invocation, question.jobs, machine, cache);
  if (!invocation.server.empty())
    return reply_with(judge_remotely(invocation, question, "/v1/verdict", inventory, machine), inventory, invocation,
                      machine);
  if (question.target) run_elsewhere(*question.target, inventory);
  const Knowledge knowledge = loading.get();
  const World world = make_world(invocation, question, knowledge, inventory);
  if (question.jobs.empty()) return reply_with(judge_machine(world), inventory, invocation, machine);
  Verdict verdict = judge(world, question.jobs);
  // Each file that is read is checked again for every cached verdict, so the neighbours wait until they may help.
  const auto may_be_helped = [&](const Finding& finding) { return seeks_advice(knowledge, finding); };
  if (invocation.snapshot.empty() && !invocation.no_probe && std::ranges::any_of(verdict.findings, may_be_helped) &&
      add_neighbours(machine, inventory))
    verdict = judge(world, question.jobs);
  return reply_with(verdict, inventory, invocation, machine);
}

}  // namespace

// In a build, most commands differ from an earlier one only in their files.
Reply run_check(const Invocation& invocation, Machine& machine, const Cache* cache) {
  const Question question = read_question(invocation, machine);
  if (cache == nullptr) return check_afresh(invocation, question, machine, cache);
  Strings keys;
  const std::string key =
      invocation.command.empty() ? "" : reply_key_for_any_file(invocation, question.jobs.front().command);
  if (!key.empty()) {
    if (const auto stored = copy_reply(*cache, key, invocation.reply_key, machine)) return *stored;
    keys.push_back(key);
  }
  keys.push_back(invocation.reply_key);
  Reply reply = check_afresh(invocation, question, machine, cache);
  store_reply(*cache, keys, reply, machine);
  return reply;
}

}  // namespace syclcheck

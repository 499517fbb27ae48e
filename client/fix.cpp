// `syclcheck fix`: the smallest changes that make a command work.
#include <unistd.h>

#include <future>

#include "client/candidates.hpp"
#include "client/inputs.hpp"
#include "client/remote.hpp"
#include "client/subcommands.hpp"
#include "core/answer/judge.hpp"
#include "core/fix/search.hpp"
#include "core/judge/devices.hpp"
#include "core/judge/resolver.hpp"
#include "core/render/fix_text.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/verify/trials.hpp"

namespace syclcheck {
namespace {

// Sets `verified`, or returns why the fix does not work. That a build machine has no device is no fault of the fix.
std::string prove(Invocation invocation, const World& world, Fix& fix, Machine& machine) {
  write_all(STDERR_FILENO, "trying " + printable(typed_command(fix)) + "\n");
  const auto configurations = resolve(world, fix.command, {}).configurations;
  const auto has_device = [&](const FactSet& device) { return is_served(configurations, device); };
  if (invocation.launcher.empty() && std::ranges::none_of(devices_of(world), has_device)) invocation.build_only = true;
  const FactSet outcome = summarise_trials(try_kernels(invocation, fix.command, configurations, machine));
  if (outcome.knows(Fact::validation_error)) return outcome.text(Fact::validation_error);
  fix.verified = outcome.list(Fact::validation_ran).empty() ? "built" : "ran";
  fix.build = Result::ok;
  if (fix.verified == "ran") fix.run = Result::ok;
  return {};
}

// Keeps the first fix that passes. If none does, those that cannot be tried before something is installed stay.
void keep_proven(const Invocation& invocation, const World& world, Verdict& verdict, Machine& machine) {
  machine.never_cache();
  std::vector<Fix> kept;
  Strings failures;
  for (Fix& fix : verdict.remedies->fixes) {
    const std::string failure = fix.needs.empty() ? prove(invocation, world, fix, machine) : "";
    if (!failure.empty()) {
      failures.push_back("`" + typed_command(fix) + "` was tried, and failed: " + failure);
      continue;
    }
    if (!fix.verified.empty()) kept.clear();
    kept.push_back(fix);
    if (!fix.verified.empty()) break;
  }
  append(kept.empty() ? verdict.remedies->conflict : verdict.notices, failures);
  if (!kept.empty() && kept.front().verified.empty())
    verdict.notices.emplace_back("These fixes are not verified, since something has to be installed first.");
  verdict.remedies->fixes = std::move(kept);
}

}  // namespace

Reply run_fix(const Invocation& invocation, Machine& machine, const Cache* cache) {
  const Question question = read_question(invocation, machine);
  const auto policy = invocation.server.empty() ? std::launch::async : std::launch::deferred;
  auto loading = std::async(policy, load_knowledge, std::cref(invocation), std::ref(machine));
  Inventory inventory = take_inventory(invocation, question.jobs, machine, cache);
  Verdict verdict;
  if (invocation.server.empty()) {
    if (question.target) run_elsewhere(*question.target, inventory);
    const Knowledge knowledge = loading.get();
    const std::vector<World> worlds{make_world(invocation, question, knowledge, inventory)};
    verdict = judge(worlds.front(), question.jobs);
    verdict.remedies =
        find_fixes(worlds, question.jobs.front(), {.confirm = confirmer(invocation, worlds, machine, cache)});
    if (invocation.verify) keep_proven(invocation, worlds.front(), verdict, machine);
  } else {
    verdict = judge_remotely(invocation, question, "/v1/fix", inventory, machine);
    for (auto& fix : verdict.remedies.value().fixes) fix.command.launchers = question.jobs.front().command.launchers;
  }
  return {reply_with(verdict, inventory, invocation, machine).output, verdict.remedies->fixes.empty() ? 1 : 0};
}

}  // namespace syclcheck

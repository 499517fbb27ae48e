#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "client/cached_replies.hpp"
#include "client/subcommands.hpp"
#include "core/probe/driver_child.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/inheritance.hpp"

namespace syclcheck {
namespace {

constexpr int k_no_answer = 2;

bool wants_colour(const Environment& environment) {
  return variable(environment, "NO_COLOR").empty() && variable(environment, "TERM") != "dumb" &&
         isatty(STDOUT_FILENO) != 0;
}

bool may_use_cache(const Strings& arguments) {
  const auto options_end = std::ranges::find(arguments, "--");
  return std::none_of(arguments.begin(), options_end, [](const auto& word) {
    return one_of(word, {"--no-cache", "--no-probe"});
  });
}

int fail(const std::string& message) {
  write_all(STDERR_FILENO, "syclcheck: " + message + "\n");
  return k_no_answer;
}

int print_reply(const Reply& reply) {
  return write_all(STDOUT_FILENO, reply.output) ? reply.status
                                                : fail(std::string("cannot write the answer: ") + std::strerror(errno));
}

// Runs before the libraries' static objects are made, which would take a sixth of a cached verdict's time. glibc passes
// the arguments.
[[gnu::constructor(101)]] void repeat_cached_verdict(int argc, char** argv) {
  try {
    const Strings arguments(argv + 1, argv + argc);
    if (!may_use_cache(arguments)) return;
    const Environment environment = process_environment();
    if (const auto reply = find_reply(Cache(environment), reply_key(arguments, wants_colour(environment))))
      _exit(print_reply(*reply));
  } catch (const std::exception& error) {
    _exit(fail(error.what()));
  }
}

Reply answer(const Strings& arguments) {
  repair_inheritance();
  Environment environment = process_environment();
  Invocation invocation = parse_invocation(arguments);
  if (!invocation.help.empty()) return {invocation.help};
  invocation.colour = wants_colour(environment);
  invocation.reply_key = reply_key(arguments, invocation.colour);
  std::optional<Cache> cache;
  if (!invocation.no_cache && !invocation.no_probe) cache.emplace(environment);
  Machine machine(std::move(environment), invocation.timeout());
  const Cache* probes = cache ? &*cache : nullptr;
  if (invocation.subcommand == Subcommand::probe) return run_probe(invocation, machine);
  if (invocation.subcommand == Subcommand::explain) return run_explain(invocation, machine, probes);
  if (invocation.subcommand == Subcommand::inspect) return run_inspect(invocation, machine);
  if (invocation.subcommand == Subcommand::verify) return run_verify(invocation, machine);
  if (invocation.subcommand == Subcommand::rules) return run_rules(invocation, machine);
  if (invocation.subcommand == Subcommand::diff) return run_diff(invocation, machine);
  if (invocation.subcommand == Subcommand::report) return run_report(invocation, machine);
  if (invocation.subcommand == Subcommand::fleet) return run_fleet(invocation, machine);
  if (invocation.subcommand == Subcommand::configure) return run_configure(invocation, machine, probes);
  if (invocation.subcommand == Subcommand::matrix) return run_matrix(invocation, machine, probes);
  if (invocation.subcommand != Subcommand::fix) return run_check(invocation, machine, probes);

  Reply reply = run_fix(invocation, machine, probes);
  if (cache) store_reply(*cache, {invocation.reply_key}, reply, machine);
  return reply;
}

}  // namespace
}  // namespace syclcheck

int main(int argc, char** argv) {
  using namespace syclcheck;
  try {
    run_if_driver_child(argc, argv);
    return print_reply(answer({argv + 1, argv + argc}));
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

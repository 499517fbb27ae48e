#include <unistd.h>

#include <cerrno>
#include <cstring>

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

// A verdict is cached as its exit status, one digit, and then its text.
Reply answer(const Strings& arguments) {
  Environment environment = process_environment();
  const bool colour = wants_colour(environment);
  const std::string question = (colour ? "colour " : "plain ") + join(arguments, std::string_view("\0", 1));
  std::optional<Cache> cache;
  if (may_use_cache(arguments)) cache.emplace(environment);
  if (const auto stored = cache ? cache->find(question) : std::nullopt)
    return {stored->substr(1), stored->front() - '0'};

  repair_inheritance();
  Invocation invocation = parse_invocation(arguments);
  if (!invocation.help.empty()) return {invocation.help};
  invocation.colour = colour;
  if (invocation.no_cache || invocation.no_probe) cache.reset();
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

  Reply reply = (invocation.subcommand == Subcommand::fix ? run_fix : run_check)(invocation, machine, probes);
  if (cache && machine.cacheable())
    cache->store(question, std::to_string(reply.status) + reply.output, machine.dependencies());
  return reply;
}

int fail(const std::string& message) {
  write_all(STDERR_FILENO, "syclcheck: " + message + "\n");
  return k_no_answer;
}

}  // namespace
}  // namespace syclcheck

int main(int argc, char** argv) {
  using namespace syclcheck;
  try {
    run_if_driver_child(argc, argv);
    const Reply reply = answer({argv + 1, argv + argc});
    if (!write_all(STDOUT_FILENO, reply.output))
      return fail(std::string("cannot write the answer: ") + std::strerror(errno));
    return reply.status;
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

#include "client/question.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "client/inputs.hpp"
#include "core/knowledge/device_names.hpp"

namespace syclcheck {
namespace {

RenderOptions render_options(const Invocation& invocation, Machine& machine) {
  RenderOptions options{invocation.format, invocation.colour,     invocation.verbose, false,
                        invocation.strict, machine.real_path(".")};
  if (invocation.format != Format::markdown) return options;
  const Environment& environment = machine.environment();
  options.home = variable(environment, "HOME");
  options.users = {variable(environment, "USER"), variable(environment, "LOGNAME")};
  if (const passwd* user = getpwuid(getuid())) options.users.emplace_back(user->pw_name);
  utsname host{};
  uname(&host);
  options.hosts = {static_cast<const char*>(host.nodename), variable(environment, "HOSTNAME")};
  return options;
}

Waivers waivers_of(const Invocation& invocation, const Question& question, const Knowledge& knowledge) {
  Waivers waivers = question.waivers;
  for (const auto& rule : invocation.ignore) waivers.push_back(ignore_rule(rule, knowledge.rule_ids()));
  return waivers;
}

}  // namespace

Question read_question(const Invocation& invocation, Machine& machine) {
  Question question;
  for (const auto& assignment : invocation.assume) question.assumed.add(assignment);
  if (!invocation.run_on.empty()) question.target = read_snapshot(invocation.run_on, machine);
  question.waivers = read_waivers(invocation, machine);
  question.jobs = read_jobs(invocation, machine);
  return question;
}

World make_world(const Invocation& invocation, const Question& question, const Knowledge& knowledge,
                 const Inventory& inventory) {
  const FactSet project =
      invocation.project.empty() ? FactSet() : parse_project(invocation.project, knowledge.projects());
  World world{knowledge,
              inventory,
              name_devices(question.assumed, knowledge),
              project,
              question.target.has_value(),
              waivers_of(invocation, question, knowledge)};
  if (invocation.require_device) world.need = Need::gpu;
  return world;
}

Workload workload_of(const Invocation& invocation, const Question& question, const Knowledge& knowledge) {
  return {question.jobs, invocation.project, invocation.require_device, waivers_of(invocation, question, knowledge)};
}

Reply reply_with(const Verdict& verdict, const Inventory& inventory, const Invocation& invocation, Machine& machine) {
  // JUnit holds the time, and Markdown depends on the user's name.
  if (invocation.format > Format::sarif) machine.never_cache();
  const Status status = verdict.status();
  const bool doubtful = status == Status::risky || status == Status::unknown;
  return {render(verdict, inventory, render_options(invocation, machine)),
          status == Status::incompatible || (invocation.strict && doubtful) ? 1 : 0};
}

}  // namespace syclcheck

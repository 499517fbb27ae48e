#include "core/lint/examples.hpp"

#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/explain/explain.hpp"
#include "core/facts/snapshot.hpp"
#include "core/knowledge/device_names.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

Command example_command(const std::string& line) {
  return read_command(split_words(line), "/work", [](const std::string&) { return std::nullopt; });
}

// The part of the world that a probe would have put this fact into.
FactSet& home_of(std::string_view name, Assumptions& assumed, Inventory& inventory) {
  const auto group = name.substr(0, name.find('.'));
  if (one_of(group, {"compiler", "runtime"}))
    return assumed.compiler.knows(Fact::compiler_family) ? assumed.compiler : inventory.compilers.at(0);
  if (one_of(group, {"cuda", "ptxas"})) return assumed.cuda;
  if (one_of(group, {"gcc", "stdlib", "host"})) return assumed.host;
  if (group == "rocm") return assumed.rocm;
  if (one_of(group, {"nvidia", "intel", "level_zero", "opencl", "hip", "drivers"})) return inventory.runtime.drivers;
  if (group != "device") return assumed.system;
  if (assumed.devices.empty()) throw InputError("a fact of a device needs device=... in `assume`");
  return assumed.devices.front();
}

}  // namespace

LogReading read_example_log(const std::string& log, const LogPatterns& patterns) {
  LogScanner scanner(patterns);
  scanner.feed(log);
  return read_excerpt(scanner.finish(), patterns);
}

Verdict judge_example(const Knowledge& knowledge, const LogPatterns& patterns, const Json& example) {
  Job job;
  job.command = example_command(example.value("command", ""));
  if (example.contains("link")) job.link = example_command(example["link"]);
  Assumptions assumed;
  for (const auto& assignment : split_words(example.value("assume", ""))) assumed.add(assignment);
  assumed = name_devices(assumed, knowledge);
  Inventory inventory;
  inventory.compilers.emplace_back();
  const Json facts = example.value("facts", Json::object());
  for (const auto& [name, value] : facts.items()) {
    home_of(name, assumed, inventory)
        .set(fact_named(name), value_from_json(fact_named(name), value, name), "the example");
  }
  if (FactSet& compiler = inventory.compilers.front(); !compiler.empty())
    compiler.set(Fact::compiler_path, job.command.program, "");
  job.link_assumed = assumed.system.is(Fact::link_assumed);

  const FactSet project =
      example.contains("for") ? parse_project(example["for"].get<std::string>(), knowledge.projects()) : FactSet();
  // A device with backends is one that a probe has seen.
  if (!assumed.devices.empty() && assumed.devices.front().knows(Fact::device_backends))
    std::swap(assumed.devices, inventory.runtime.devices);
  World world{knowledge, inventory, assumed, project};
  const std::string need = assumed.system.text(Fact::run_need);
  if (!need.empty()) world.need = need == "gpu" ? Need::gpu : Need::device;
  if (example.contains("log")) return explain(world, read_example_log(example["log"], patterns));
  // An example without a command is about a built program.
  if (job.command.program.empty())
    return judge_program(world, {assumed.compiler, {}, {{"spirv", "dpcpp", "SPIR-V"}}, {}});
  return judge(world, {job});
}

}  // namespace syclcheck

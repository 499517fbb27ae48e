#include "core/explain/setting.hpp"

#include "core/answer/judge.hpp"
#include "core/judge/devices.hpp"
#include "core/judge/resolver.hpp"
#include "core/judge/selection.hpp"
#include "core/judge/typical_job.hpp"

namespace syclcheck {
namespace {

bool has_release(const FactSet& compiler) {
  return compiler.knows(Fact::compiler_version) || compiler.knows(Fact::compiler_date);
}

// Empty if nothing tells.
std::string vendor_of(const World& world, const LogReading& reading, const Sighting& sighting) {
  const std::string arch = sighting.facts.text(Fact::arch_name);
  const std::string family = world.assumed.compiler.text(Fact::compiler_family);
  if (arch.starts_with("sm_") || family == "nvcc") return "nvidia";
  if (arch.starts_with("gfx") || family == "hipcc") return "amd";
  for (const Strings& mentions : {sighting.facts.list(Fact::log_near), reading.mentions}) {
    for (const char* vendor : {"nvidia", "amd"}) {
      if (has(mentions, vendor)) return vendor;
    }
  }
  if (!world.assumed.devices.empty()) return world.assumed.devices.front().text(Fact::device_vendor);
  if (!world.assumed.cuda.empty()) return "nvidia";
  return world.assumed.rocm.empty() ? "" : "amd";
}

// A compiler that the log names without a release is the one that is installed. Returns its name, if there is one.
std::string prefer_installed_compiler(World& world) {
  FactSet& assumed = world.assumed.compiler;
  for (const FactSet* compiler : distinct_compilers(world.inventory)) {
    const Strings names = compiler->list(Fact::compiler_names);
    if (names.empty() || compiler->text(Fact::compiler_family) != assumed.text(Fact::compiler_family)) continue;
    const auto agrees = [&](Fact fact) {
      return compare(compiler->version(fact), Comparison::equal, assumed.version(fact)) != Truth::no;
    };
    if (assumed.knows(Fact::compiler_date) || !agrees(Fact::compiler_version) || !agrees(Fact::compiler_llvm)) continue;
    assumed = {};
    return names.front();
  }
  return {};
}

struct MadeUp {
  Job job;
  Strings guesses;  // The facts that begin with these say nothing of the real build.
};

MadeUp make_up_job(World& world, const LogReading& reading, const Sighting& sighting) {
  const std::string family = world.assumed.compiler.text(Fact::compiler_family);
  const std::string vendor = vendor_of(world, reading, sighting);
  const std::string installed = prefer_installed_compiler(world);
  const std::string program = installed.empty() ? usual_program(family) : installed;
  const std::string arch = sighting.facts.text(Fact::arch_name);
  const Strings of_command{"flags.", "command.", "link.", "compiler.program"};
  if (const std::string target = sighting.facts.text(Fact::target_name); !target.empty())
    return {{{program, {"-fsycl", "-fsycl-targets=" + target, "a.cpp"}, "/"}}, of_command};
  const auto plain = typical_job(program, family, vendor, "");
  MadeUp made_up{plain.value_or(Job{{program, {"a.cpp"}, "/"}}), of_command};
  if (vendor.empty() || !plain) made_up.guesses.emplace_back("target.");
  if (family.empty()) made_up.guesses.emplace_back("target.pipeline");
  if (arch.empty() || !plain) {
    append(made_up.guesses, {"arch.", "image.", "target.name"});
  } else if (resolve(world, plain->command, {}).configurations.front().text(Fact::arch_name) != arch) {
    made_up.job = *typical_job(program, family, vendor, arch);
  }
  return made_up;
}

// What holds whatever the command: it fills in for a toolkit or a device that the command does not use.
FactSet surroundings(const World& world, const LogReading& reading) {
  FactSet facts = drivers_of(world);
  for (const FactSet* part : {&world.assumed.cuda, &world.assumed.rocm, &world.assumed.host}) facts.fill_from(*part);
  const std::vector<FactSet> devices = devices_of(world);
  const auto gpu =
      std::ranges::find_if(devices, [](const FactSet& one) { return one.text(Fact::device_vendor) != "cpu"; });
  if (gpu != devices.end()) facts.fill_from(*gpu);
  if (gpu == devices.end() && !world.assumed.devices.empty()) facts.fill_from(devices.front());
  facts.set(Fact::log_mentions, reading.mentions, "the log");
  return facts;
}

}  // namespace

World with_log_facts(World world, const LogReading& reading) {
  world.assumed.fill_from(reading.assumed);
  return world;
}

const Command* command_for(const LogReading& reading, size_t place) {
  if (reading.commands.empty()) return nullptr;
  const auto after = reading.commands.upper_bound(place);
  return &(after == reading.commands.begin() ? after : std::prev(after))->second;
}

Setting setting_of(const World& given, const LogReading& reading, const Sighting& sighting) {
  World world = with_log_facts(given, reading);
  world.waivers.clear();
  const Command* command = command_for(reading, sighting.place);
  MadeUp made_up;
  if (command != nullptr) {
    // A log often speaks of several compilers, and the command's own comes first.
    const std::string named = guess_family(command->program);
    const std::string family = world.assumed.compiler.text(Fact::compiler_family);
    const bool is_other = !one_of(named, {"", "clang"}) && named != family;
    const bool is_probed = find_compiler(world.inventory, command->program) != nullptr;
    if (is_other || (is_probed && !has_release(world.assumed.compiler)))
      world.assumed.compiler = given.assumed.compiler;
    made_up.job.command = *command;
  } else {
    made_up = make_up_job(world, reading, sighting);
  }

  Setting setting{command != nullptr, resolve(world, made_up.job.command, {}).configurations,
                  judge(world, {made_up.job}).findings};
  const FactSet around = surroundings(world, reading);
  for (auto& facts : setting.configurations) {
    for (const auto& group : made_up.guesses) facts.erase_group(group);
    facts.fill_from(around);
  }
  // Usual flags are a fair guess where a signature bears the finding out. An architecture is not.
  std::erase_if(setting.predicted, [&](const Finding& finding) {
    return has(made_up.guesses, "arch.") && !facts_in(finding.facts, {"arch.", "image."}).empty();
  });
  return setting;
}

std::string contradiction(const LogReading& reading, const Inventory& inventory) {
  const auto differs = [](const FactSet& said, const FactSet& found, Fact fact) {
    return said.knows(fact) && (!found.knows(fact) || !found.text(fact).starts_with(said.text(fact)));
  };
  const Assumptions& said = reading.assumed;
  if (differs(said.system, inventory.system, Fact::os_name)) return "its system is " + said.system.text(Fact::os_name);
  if (differs(said.system, inventory.system, Fact::system_kernel))
    return "its kernel is " + said.system.text(Fact::system_kernel);
  if (differs(said.drivers, inventory.runtime.drivers, Fact::nvidia_driver))
    return "its NVIDIA driver is " + said.drivers.text(Fact::nvidia_driver);
  const auto same_vendor = [&](const FactSet& device) {
    return device.text(Fact::device_vendor) == said.devices.front().text(Fact::device_vendor);
  };
  if (!said.devices.empty() && std::ranges::none_of(inventory.runtime.devices, same_vendor))
    return "its device is " + said.devices.front().text(Fact::device_arch);
  return {};
}

}  // namespace syclcheck

#include "core/fix/setup.hpp"

#include "core/fix/arguments.hpp"
#include "core/judge/devices.hpp"
#include "core/judge/resolver.hpp"
#include "core/judge/selection.hpp"
#include "core/judge/typical_job.hpp"
#include "core/util/error.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_source = "main.cpp";

// The architectures by device.vendor, the oldest first.
using Goal = std::map<std::string, Strings>;

// A probed CPU, or an AMD GPU without ROCm beside another GPU, is just there. What the user names is meant.
void add_devices(const World& world, Goal& goal) {
  const std::vector<FactSet> devices = devices_of(world);
  const auto is_from = [](const char* vendor) {
    return [vendor](const FactSet& device) { return device.text(Fact::device_vendor) == vendor; };
  };
  const bool is_amd_meant =
      world.inventory.runtime.drivers.is(Fact::hip_found) ||
      (std::ranges::none_of(devices, is_from("nvidia")) && std::ranges::none_of(devices, is_from("intel")));
  for (const auto& device : devices) {
    const std::string vendor = device.text(Fact::device_vendor);
    if (world.assumed.devices.empty() && (one_of(vendor, {"cpu", "other"}) || (vendor == "amd" && !is_amd_meant)))
      continue;
    const std::string arch = loaded_arch(device);
    if (arch.empty() && vendor != "intel") {
      throw InputError("the architecture of " + printable(device.text(Fact::device_name)) +
                       " is not known: name it with --assume device=...");
    }
    add_once(goal[vendor], arch.empty() ? "an Intel GPU" : arch.substr(0, arch.find(':')));
  }
}

Goal goal_of(std::span<const World> worlds) {
  Goal goal;
  for (const auto& world : worlds) add_devices(world, goal);
  if (goal.empty()) goal["cpu"] = {"cpu"};
  for (auto& [vendor, archs] : goal)
    std::ranges::sort(archs, {}, [](const std::string& arch) { return std::pair(arch.size(), arch); });
  return goal;
}

// A project names the triple itself, which takes one architecture: the oldest, whose PTX serves the others.
Job job_for(const std::string& program, const std::string& family, const Goal& goal, bool for_project) {
  if (family == "acpp") return {{program, {"--acpp-targets=generic", k_source}, "/"}};
  Strings arguments{"-fsycl", "-fsycl-targets=spir64", k_source};
  FactSet spelling;
  spelling.set(Fact::target_pipeline, "dpcpp", "");
  for (const auto& [vendor, kind] : {std::pair("nvidia", "nvptx"), std::pair("amd", "amdgcn")}) {
    if (!goal.contains(vendor)) continue;
    const Strings& archs = goal.at(vendor);
    spelling.set(Fact::target_is_alias, kind == std::string("amdgcn"), "");
    set_archs(arguments, spelling, kind, for_project ? Strings{archs.front()} : archs);
  }
  if (!goal.contains("intel") && !goal.contains("cpu")) replace_target(arguments, "spir64", "");
  return {{program, arguments, "/"}};
}

// The program and family of each SYCL compiler, the newest first.
std::vector<std::pair<std::string, std::string>> sycl_compilers(const World& world) {
  const auto is_sycl = [&](const std::string& family) {
    return one_of(family, {"icpx", "dpcpp"}) || (family == "acpp" && world.project.empty());
  };
  if (const std::string family = world.assumed.compiler.text(Fact::compiler_family); !family.empty()) {
    if (!is_sycl(family)) throw InputError("configure needs a SYCL compiler that suits the project, and not " + family);
    return {{usual_program(family), family}};
  }
  std::vector<const FactSet*> found = distinct_compilers(world.inventory);
  std::ranges::stable_sort(found, [](const FactSet* a, const FactSet* b) {
    return std::pair(b->version(Fact::compiler_llvm).low, b->version(Fact::compiler_version).low) <
           std::pair(a->version(Fact::compiler_llvm).low, a->version(Fact::compiler_version).low);
  });
  std::vector<std::pair<std::string, std::string>> compilers;
  for (const FactSet* compiler : found) {
    const std::string path = compiler->text(Fact::compiler_path);
    const bool is_wrapper = base_name(path).starts_with("mpi") || base_name(path) == "CC";
    if (is_sycl(compiler->text(Fact::compiler_family)) && !is_wrapper)
      compilers.emplace_back(path, compiler->text(Fact::compiler_family));
  }
  return compilers;
}

Strings switches_for(const World& world, const Goal& goal) {
  Goal gpus = goal;
  if (gpus.size() > 1) gpus.erase("cpu");
  const auto& [vendor, archs] = *gpus.begin();
  const std::string name = world.project.text(Fact::project_name);
  if (gpus.size() > 1 || (vendor == "amd" && archs.size() > 1)) {
    throw InputError("one build of " + name +
                     " serves one vendor's GPUs, and of AMD's one architecture: choose with --assume device=...");
  }
  FactSet facts = world.project;
  facts.set(Fact::device_vendor, vendor, "");
  if (!archs.empty()) facts.set(Fact::device_arch, archs.front(), "");
  world.knowledge.complete(facts);
  Strings switches = facts.list(Fact::project_cmake);
  for (auto& one : switches) one = replace_all(one, "=ARCH", "=" + archs.front());
  return switches;
}

void describe(const World& world, Setup& setup) {
  const Command& command = setup.fix.command;
  const FactSet compiler = select_compiler(world, command);
  const bool is_installed = setup.fix.needs.empty() || compiler.is(Fact::compiler_found);
  setup.label = is_installed ? compiler_label(compiler) : std::string(base_name(command.program));
  const size_t name = command.program.size() - base_name(command.program).size();
  const std::string c_name = replace_all(replace_all(command.program.substr(name), "icpx", "icx"), "clang++", "clang");
  if (c_name != command.program.substr(name)) setup.c_compiler = command.program.substr(0, name) + c_name;
  const std::string prefix = parent_path(parent_path(command.program));
  if (prefix.empty()) std::erase_if(setup.switches, [](const std::string& one) { return one.ends_with("=PREFIX"); });
  for (auto& one : setup.switches) one = replace_all(one, "=PREFIX", "=" + prefix);
  setup.library_folder = parent_path(compiler.text(Fact::runtime_library));
  setup.flags = command.arguments;
  std::erase(setup.flags, k_source);
  setup.build_flags = setup.flags;
  if (!world.project.empty()) replace_flags(setup.build_flags, {"-fsycl", "-fsycl-targets="}, {});
}

}  // namespace

Setup choose_setup(std::span<const World> worlds, const std::function<Verdict(const Command&)>& confirm) {
  const World& world = worlds.front();
  const Goal goal = goal_of(worlds);
  Setup setup;
  for (const auto& [vendor, archs] : goal) append(setup.devices, archs);
  if (!world.project.empty()) setup.switches = switches_for(world, goal);

  // Flags and paths cost nothing where there is no command to keep.
  const auto rank = [&](const Fix& fix) {
    const bool validated = resolve(world, fix.command, {}).configurations.front().is(Fact::project_validated);
    return std::tuple(fix.needs.size(), fix.left.size(), fix.gives_up.size(), !validated);
  };
  std::optional<Fix> best;
  const auto consider = [&](const std::string& program, const std::string& family, SearchScope scope) {
    const Job job = job_for(program, family, goal, !world.project.empty());
    scope.confirm = confirm;
    Remedies remedies = find_fixes(worlds, job, scope);
    if (setup.conflict.empty()) setup.conflict = remedies.conflict;
    for (auto& fix : remedies.fixes) {
      if (!best || rank(fix) < rank(*best)) best = std::move(fix);
    }
  };
  const auto compilers = sycl_compilers(world);
  for (const auto& [program, family] : compilers)
    consider(program, family, {.parts = {"flags", "arch", "cuda", "rocm", "gcc"}});
  if (!best || !best->needs.empty()) {
    const auto& [program, family] =
        compilers.empty() ? std::pair<std::string, std::string>("icpx", "icpx") : compilers.front();
    consider(program, family, {});
  }
  if (!best) return setup;
  setup.conflict.clear();
  setup.fix = std::move(*best);
  describe(world, setup);
  return setup;
}

}  // namespace syclcheck

#include "core/probe/managed.hpp"

#include "core/probe/compiler.hpp"
#include "core/probe/survey.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_largest_listing = size_t{1} << 20;

// A site has thousands of packages, and few of them are toolchains.
bool names_toolchain(std::string_view name) {
  return matches(name,
                 R"((?i)\A(?:cuda(?:toolkit)?|gcc(?:core)?|llvm(?:-amdgpu)?|clang|dpcpp|rocm|hip|adaptivecpp|acpp)"
                 R"(|hipsycl|compilers?|oneapi|intel(?:-oneapi)?(?:-compilers)?)(?:-\d.*)?\z)");
}

Strings conda_prefixes(Machine& machine, const std::vector<Command>& commands) {
  const Environment& environment = machine.environment();
  const std::string listing = variable(environment, "HOME") + "/.conda/environments.txt";
  Strings prefixes = split(machine.read(listing, k_largest_listing).value_or(""), "\n");
  Strings programs = commands.empty() ? usual_compiler_names() : Strings();
  for (const auto& command : commands) programs.push_back(command.program);
  for (const auto& program : programs)
    append(prefixes, sibling_environments(machine, locate_compiler(machine, program, environment)));
  return prefixes;
}

// Spack 1 has <platform>/<package>; earlier ones have the compiler's folder between the two.
Strings spack_prefixes(Machine& machine) {
  const std::string root = variable(machine.environment(), "SPACK_ROOT");
  Strings prefixes;
  if (root.empty()) return prefixes;
  const auto add_toolchains = [&](const std::string& folder) {
    for (const auto& name : machine.list(folder)) {
      if (names_toolchain(name)) prefixes.push_back(folder + "/" + name);
    }
  };
  for (const auto& platform : machine.glob(root, "opt/spack/linux-*")) {
    add_toolchains(platform);
    for (const auto& name : machine.list(platform)) {
      if (!matches(name, R"(-[a-z0-9]{32}\z)")) add_toolchains(platform + "/" + name);
    }
  }
  return prefixes;
}

// The paths that a module file spells out. One that it computes is not seen.
Strings paths_in_module(Machine& machine, const std::string& file) {
  Strings paths;
  for (const auto& line : split(machine.read(file, k_largest_listing).value_or(""), "\n")) {
    if (!matches(line, R"(\A(?:set|local|setenv|pushenv|(?:prepend|append)[-_]path)\b)") ||
        contains(line, "MODULEPATH"))
      continue;
    for (const auto& path : capture_all(line, R"([\s"'{](/[^\s"'{}:$)]+))"))
      add_once(paths, absolute_path("", path.ends_with("/bin") ? parent_path(path) : path));
  }
  return paths;
}

// Pairs of a module's name and a path in its file.
std::vector<std::pair<std::string, std::string>> module_paths(Machine& machine) {
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto& folder : split(variable(machine.environment(), "MODULEPATH"), ":")) {
    for (const auto& name : machine.list(folder)) {
      if (!names_toolchain(name)) continue;
      const std::string entry = folder + "/" + name;
      for (const auto& file : machine.is_folder(entry) ? machine.glob(entry, "*") : Strings{entry}) {
        const std::string module = file.substr(folder.size() + 1);
        for (const auto& path : paths_in_module(machine, file))
          found.emplace_back(module.substr(0, module.rfind(".lua")), path);
      }
    }
  }
  return found;
}

}  // namespace

void add_managed_prefixes(Machine& machine, const std::vector<Command>& commands, Strings& prefixes, FactSet& system) {
  const auto add = [&](const std::string& root) {
    // Intel's installer puts the compiler two folders down.
    Strings places = machine.glob(root, "compiler/2*");
    places.push_back(root);
    std::erase_if(places, [&](const std::string& place) { return !machine.is_folder(place + "/bin"); });
    for (const auto& place : places) add_once(prefixes, place);
    return !places.empty();
  };
  for (const Strings& roots : {conda_prefixes(machine, commands), spack_prefixes(machine)}) {
    for (const auto& root : roots) {
      if (root.starts_with('/')) add(root);
    }
  }
  Strings modules;
  for (const auto& [name, path] : module_paths(machine)) {
    if (!one_of(path, {"/", "/usr", "/usr/local"}) && add(path))
      modules.push_back(name + "=" + machine.real_path(path));
  }
  if (!modules.empty()) system.set(Fact::system_modules, modules, "MODULEPATH");
}

}  // namespace syclcheck

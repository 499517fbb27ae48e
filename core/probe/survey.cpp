#include "core/probe/survey.hpp"

#include <set>

#include "core/probe/compiler.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {

Strings usual_compiler_names() {
  return {"icpx", "icx",   "dpcpp", "dpclang++", "clang-dpcpp", "acpp",    "syclcc", "clang++",
          "nvcc", "hipcc", "g++",   "c++",       "mpicxx",      "mpiicpx", "CC"};
}

Strings expand_search(Machine& machine, const Strings& folders) {
  Strings prefixes;
  for (const auto& folder : folders) {
    prefixes.push_back(folder);
    for (const auto& entry : machine.glob(folder, "*")) {
      if (machine.is_folder(entry)) prefixes.push_back(entry);
    }
  }
  return prefixes;
}

Strings own_environment(Machine& machine, const std::string& program) {
  const std::string prefix = parent_path(parent_path(program));
  return prefix.size() > 1 && machine.exists(prefix + "/conda-meta") ? Strings{prefix} : Strings();
}

Strings sibling_environments(Machine& machine, const std::string& program) {
  Strings prefixes = own_environment(machine, program);
  if (prefixes.empty()) return {};
  const std::string prefix = prefixes.front();
  // A base environment keeps the others in envs/; its own parent is usually a home folder, which changes all day.
  const bool is_base = machine.exists(prefix + "/condabin");
  // In a shared folder such as /tmp, anyone can put one beside it.
  const std::string owner = machine.watch(prefix, Aspect::owner);
  for (const auto& marker : machine.glob(is_base ? prefix + "/envs" : parent_path(prefix), "*/conda-meta")) {
    if (machine.watch(parent_path(marker), Aspect::owner) == owner) add_once(prefixes, parent_path(marker));
  }
  return prefixes;
}

Strings usual_compiler_prefixes(Machine& machine) {
  Strings places;
  for (const char* pattern : {"opt/intel/oneapi/compiler/2*", "opt/intel/oneapi/compiler/2*/linux", "opt/rocm*"}) {
    append(places, machine.glob(machine.system_path(""), pattern));
  }
  return places;
}

Strings find_compilers(Machine& machine, const Strings& prefixes) {
  const Environment& environment = machine.environment();
  Strings names = usual_compiler_names();
  for (const auto& folder : split(variable(environment, "PATH"), ":")) {
    append(names, capture_all(join(machine.list(folder), "\n"), R"(^((?:clang|g)\+\+-\d+)$)"));
  }
  if (const std::string cxx = variable(environment, "CXX"); !cxx.empty()) names.push_back(cxx);

  Strings programs;
  Strings files;
  for (const auto& name : names) {
    const std::string path = locate_compiler(machine, name, environment);
    if (path.empty()) continue;
    add_once(programs, name);
    files.push_back(machine.real_path(path));
  }

  Strings places = prefixes;
  append(places, usual_compiler_prefixes(machine));
  for (const auto& place : places) {
    for (const char* pattern : {"icpx", "acpp", "clang++", "nvcc", "hipcc", "g++", "*-linux-gnu-g++"}) {
      for (const auto& path : machine.glob(place + "/bin", pattern)) {
        if (!machine.is_program(path) || has(files, machine.real_path(path))) continue;
        programs.push_back(path);
        files.push_back(machine.real_path(path));
      }
    }
  }
  return programs;
}

Strings without_aliases(Machine& machine, const Strings& programs) {
  Strings kept;
  std::set<std::string> seen;
  for (const auto& program : programs) {
    const std::string file = machine.real_path(locate_compiler(machine, program, machine.environment()));
    // A wrapper such as ccache is one file under many compilers' names, and Intel's drivers are three files for one.
    const bool is_intels = one_of(base_name(file), {"icpx", "icx", "dpcpp"});
    const bool is_plain = matches(base_name(file), R"(^(?:.*-)?(?:clang|g\+\+)(?:-\d+)?$)");
    if (seen.insert(is_intels ? parent_path(file) : is_plain ? file : program).second) kept.push_back(program);
  }
  return kept;
}

}  // namespace syclcheck

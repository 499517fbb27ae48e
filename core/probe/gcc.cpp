#include "core/probe/gcc.hpp"

#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_largest_config_header = 65536;

}  // namespace

Strings find_gcc_folders(Machine& machine, const Strings& prefixes, const std::string& cpu) {
  Strings places{machine.system_path("/usr"), machine.system_path("/usr/local")};
  append(places, machine.glob(machine.system_path("/opt/rh"), "*toolset-*/root/usr"));
  append(places, prefixes);
  Strings folders;
  for (const auto& place : places) {
    for (const char* library : {"lib", "lib64"}) {
      for (const auto& file : machine.glob(place, library + ("/gcc/" + cpu) + "*linux*/*/crtbegin.o")) {
        folders.push_back(parent_path(file));
      }
    }
  }
  return folders;
}

FactSet describe_gcc(Machine& machine, const std::string& folder) {
  FactSet gcc;
  const std::string path = machine.real_path(folder);
  if (path.empty()) return gcc;
  const std::string version(base_name(path));
  const std::string triple(base_name(parent_path(path)));
  const std::string prefix = parent_path(parent_path(parent_path(parent_path(path))));
  gcc.set(Fact::gcc_path, path, folder);
  gcc.set(Fact::gcc_stamp, machine.stamp({path + "/crtbegin.o"}), path);
  gcc.set(Fact::gcc_aliases, Strings{folder}, folder);
  gcc.set_version(Fact::gcc_version, capture(version, R"(^(\d+(?:\.\d+)*))"), path);

  const Strings headers{prefix + "/include/c++/" + version, path + "/include/c++",
                        prefix + "/" + triple + "/include/c++/" + version, path + "/include/g++-v" + version};
  const std::string abs_header = machine.first_with(headers, "/bits/std_abs.h");
  gcc.set(Fact::stdlib_has_headers, !machine.first_with(headers, "/cstddef").empty(), path);
  if (!abs_header.empty()) {
    gcc.set(Fact::gcc_guards_float128,
            contains(machine.read(abs_header, k_largest_config_header).value_or(""), "__CUDACC__"), abs_header);
  }
  // A plain g++ is this installation's only where the prefix holds no other.
  Strings drivers{prefix + "/bin/g++-" + version};
  if (machine.list(parent_path(path)).size() == 1)
    append(drivers, {prefix + "/bin/" + triple + "-g++", prefix + "/bin/g++"});
  gcc.set_text(Fact::gcc_driver, machine.first_with(drivers, ""), path);
  return gcc;
}

FactSet describe_includes(Machine& machine, const Strings& folders, const std::string& origin) {
  FactSet facts;
  const bool configured =
      !machine.first_with(folders, "/bits/c++config.h").empty() || !machine.first_with(folders, "/__config").empty();
  facts.set(Fact::stdlib_has_headers, configured && !machine.first_with(folders, "/cstddef").empty(), origin);
  if (const std::string features = machine.first_with(folders, "/features.h"); !features.empty()) {
    const std::string minor = capture(machine.read(features, k_largest_config_header).value_or(""),
                                      R"(^#\s*define\s+__GLIBC_MINOR__\s+(\d+))");
    facts.set_version(Fact::glibc_version, "2." + minor, machine.real_path(features));
  }
  return facts;
}

}  // namespace syclcheck

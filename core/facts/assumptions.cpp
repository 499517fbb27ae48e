#include "core/facts/assumptions.hpp"

#include "core/util/error.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_origin = "--assume";

// A value that is wrong for its key; add() puts the option in front.
struct BadValue {
  std::string problem;
};

Version version_of(std::string_view text, const char* example) {
  consume(text, "v");
  const auto version = Version::parse(text);
  if (!version) throw BadValue{"'" + printable(text) + "' is not a version. Write it as " + example + "."};
  return *version;
}

void set_version(FactSet& facts, Fact fact, std::string_view text, const char* example) {
  if (contains(text, "-")) throw BadValue{"'" + printable(text) + "' is not a version. Write it as " + example + "."};
  facts.set(fact, VersionRange::exactly(version_of(text, example)), k_origin);
}

std::pair<std::string, std::optional<std::string>> split_at_sign(const std::string& value) {
  const size_t sign = value.find('@');
  if (sign == std::string::npos) return {value, std::nullopt};
  return {std::string(trim(value.substr(0, sign))), std::string(trim(value.substr(sign + 1)))};
}

std::string family_of(const std::string& name) {
  static const std::map<std::string, std::string> k_other_names = {{"icx", "icpx"},         {"dpc++", "dpcpp"},
                                                                   {"adaptivecpp", "acpp"}, {"hipsycl", "acpp"},
                                                                   {"clang++", "clang"},    {"g++", "gcc"}};
  if (k_other_names.contains(name)) return k_other_names.at(name);
  const Strings families = split(info(Fact::compiler_family).choices, " ");
  if (has(families, name)) return name;
  throw BadValue{"'" + printable(name) + "' is not a compiler." + suggestion(name, families)};
}

void assume_compiler(Assumptions& assumed, const std::string& value) {
  const auto [name, version] = split_at_sign(value);
  const std::string family = family_of(name);
  FactSet compiler;
  compiler.copy(Fact::compiler_llvm, assumed.compiler, Fact::compiler_llvm);
  compiler.set(Fact::compiler_family, family, k_origin);
  if (version && family == "dpcpp" && contains(*version, "-")) {
    const std::string date =
        capture(*version, R"(^(?:nightly-)?(20\d\d-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)$)");
    if (date.empty()) throw BadValue{"'" + printable(*version) + "' is not a date. Write it as 2022-06-30."};
    compiler.set_version(Fact::compiler_date, date, k_origin);
  } else if (version) {
    set_version(compiler, Fact::compiler_version, *version, "icpx@2025.3.2, dpcpp@6.1.0 or clang@17");
  }
  assumed.compiler = compiler;
}

// An assumed toolkit is a whole one.
void assume_cuda(Assumptions& assumed, const std::string& value) {
  assumed.cuda = {};
  assumed.cuda.set(Fact::cuda_present, value != "none", k_origin);
  if (value == "none") return;
  set_version(assumed.cuda, Fact::cuda_version, value, "12.4, 12.4.131 or none");
  // In 12.4.1 the third number is an update. Rules compare builds (12.4.131), which never are so small.
  constexpr unsigned k_smallest_build = 10;
  if (const Version version = assumed.cuda.version(Fact::cuda_version).low; version[2] < k_smallest_build) {
    assumed.cuda.set(Fact::cuda_version, VersionRange::exactly(version.prefix(2)), k_origin);
  }
}

void assume_rocm(Assumptions& assumed, const std::string& value) {
  assumed.rocm = {};
  assumed.rocm.set(Fact::rocm_present, value != "none", k_origin);
  if (value != "none") set_version(assumed.rocm, Fact::rocm_version, value, "6.2.4 or none");
}

// Toolset 14.29, compiler 19.29 and _MSC_VER 1929 are the same release.
void assume_msvc(Assumptions& assumed, const std::string& value) {
  const Version version = version_of(value, "19.29, 14.29.30133 or 1929");
  std::string text = version.text();
  if (version[0] == 14) text.replace(0, 2, "19");
  if (version[0] >= 1000) text = std::to_string(version[0] / 100) + "." + std::to_string(version[0] % 100);
  assumed.system.set_version(Fact::msvc_version, text, k_origin);
}

// The build number is what the package's 24.22.29735.20 and Level Zero's 1.3.29735+20 have in common.
void assume_intel_driver(Assumptions& assumed, const std::string& value) {
  assumed.drivers.erase_group("intel.");
  const Version version = version_of(replace_all(value, "+", "."), "24.22.29735.20");
  if (version[0] != 1) assumed.drivers.set(Fact::intel_driver, VersionRange::exactly(version), k_origin);
  assumed.drivers.set_version(Fact::intel_build, capture(version.text(), R"(^\d+\.\d+\.(.*))"), k_origin);
}

void assume_os(Assumptions& assumed, const std::string& value) {
  const auto [name, version] = split_at_sign(value);
  if (!matches(name, R"(^[a-z][a-z0-9_.-]*$)")) {
    throw BadValue{"'" + printable(name) + "' is not a system. Write it as ubuntu@22.04 or windows."};
  }
  assumed.system.erase_group("os.");
  assumed.system.set(Fact::os_name, name, k_origin);
  if (version) set_version(assumed.system, Fact::os_version, *version, "ubuntu@22.04");
  if (name.starts_with("wsl")) assumed.system.set(Fact::system_wsl, true, k_origin);
}

// A product's name or a PCI id is only noted, since it takes the knowledge to tell what it is.
void assume_device(Assumptions& assumed, const std::string& value) {
  const std::string vendor = vendor_of_arch(value);
  if (const std::string digits = capture(value, R"(^(?:sm|compute)\D?(\d{2,3})$)"); vendor.empty() && !digits.empty())
    throw BadValue{"'" + printable(value) + "' is not a device. Did you mean 'sm_" + digits + "'?"};
  FactSet& device = assumed.devices.emplace_back();
  device.set_text(Fact::device_vendor, vendor, k_origin);
  device.set(vendor.empty() ? Fact::device_asked : Fact::device_arch, value, k_origin);
  device.set(Fact::device_visible, true, k_origin);
}

template <FactSet Assumptions::*part, Fact fact>
void assume_version(Assumptions& assumed, const std::string& value) {
  // What `uname -r` and package managers print ends in a revision: 6.8.0-45-generic, 2.36-9.
  const bool has_revision = fact == Fact::system_kernel || fact == Fact::glibc_version;
  set_version(assumed.*part, fact, has_revision ? value.substr(0, value.find('-')) : value, "numbers joined by dots");
}

using Handler = void (*)(Assumptions&, const std::string&);

const std::map<std::string, Handler>& handlers() {
  static const std::map<std::string, Handler> k_handlers = {
      {"compiler", assume_compiler},
      {"llvm", assume_version<&Assumptions::compiler, Fact::compiler_llvm>},
      {"gcc", assume_version<&Assumptions::host, Fact::gcc_version>},
      {"glibc", assume_version<&Assumptions::host, Fact::glibc_version>},
      {"msvc", assume_msvc},
      {"cuda", assume_cuda},
      {"nvidia-driver", assume_version<&Assumptions::drivers, Fact::nvidia_driver>},
      {"rocm", assume_rocm},
      {"intel-driver", assume_intel_driver},
      {"level-zero", assume_version<&Assumptions::drivers, Fact::level_zero_version>},
      {"kernel", assume_version<&Assumptions::system, Fact::system_kernel>},
      {"os", assume_os},
      {"device", assume_device}};
  return k_handlers;
}

}  // namespace

void Assumptions::add(std::string_view assignment) {
  const std::string option = "--assume " + printable(assignment) + ": ";
  const size_t equals = assignment.find('=');
  const std::string key = lower(trim(assignment.substr(0, equals)));
  const auto handler = handlers().find(key);
  if (handler == handlers().end()) {
    throw InputError(option + "'" + printable(key) + "' is not a key." + suggestion(key, assumption_keys()));
  }
  const std::string value = equals == std::string_view::npos ? "" : lower(trim(assignment.substr(equals + 1)));
  if (value.empty()) throw InputError(option + "write it as " + key + "=VALUE.");
  try {
    handler->second(*this, value);
  } catch (const BadValue& bad) {
    throw InputError(option + bad.problem);
  }
}

void Assumptions::fill_from(const Assumptions& other, const std::string& origin) {
  const auto fill = [&](FactSet& part, const FactSet& source) {
    for (const auto& [fact, known] : source) {
      if (!part.knows(fact)) part.set(fact, known->value, origin.empty() ? known->origin : origin);
    }
  };
  const auto differs = [](const FactSet& a, const FactSet& b, Fact fact) {
    return a.knows(fact) && b.knows(fact) && a.text(fact) != b.text(fact);
  };
  const bool has_release = compiler.knows(Fact::compiler_version) || compiler.knows(Fact::compiler_date);
  if (!differs(compiler, other.compiler, Fact::compiler_family) &&
      !(has_release && other.compiler.knows(Fact::compiler_family)))
    fill(compiler, other.compiler);
  if (!differs(system, other.system, Fact::os_name)) fill(system, other.system);
  if (!differs(drivers, other.drivers, Fact::intel_build)) fill(drivers, other.drivers);
  fill(host, other.host);
  if (cuda.empty()) fill(cuda, other.cuda);
  if (rocm.empty()) fill(rocm, other.rocm);
  if (devices.empty() && !other.devices.empty()) fill(devices.emplace_back(), other.devices.front());
}

std::string vendor_of_arch(std::string_view arch) {
  if (matches(arch, R"(\Asm_\d{2,3}[af]?\z)")) return "nvidia";
  if (matches(arch, R"(\Agfx\d[0-9a-f]{2,3}(?::\w+[+-]?)*\z)")) return "amd";
  if (matches(arch, R"(\Aintel_gpu_\w+\z)")) return "intel";
  return arch == "cpu" ? "cpu" : "";
}

Strings assumption_keys() {
  Strings keys;
  for (const auto& [key, handler] : handlers()) keys.push_back(key);
  return keys;
}

FactSet parse_project(std::string_view text, const Strings& known) {
  const std::string option = "--for " + printable(text) + ": ";
  const auto [name, version] = split_at_sign(lower(trim(text)));
  if (!has(known, name))
    throw InputError(option + "'" + printable(name) + "' is not a known project." + suggestion(name, known));
  if (!version) throw InputError(option + "name the release, as in " + name + "@3.9.");
  FactSet project;
  project.set(Fact::project_name, name, "--for");
  try {
    // Some projects number their builds, as b4500.
    project.set(Fact::project_version,
                VersionRange::exactly(version_of(version->substr(version->starts_with('b') ? 1 : 0), "3.9")), "--for");
  } catch (const BadValue& bad) {
    throw InputError(option + bad.problem);
  }
  return project;
}

}  // namespace syclcheck

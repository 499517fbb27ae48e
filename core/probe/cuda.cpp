#include "core/probe/cuda.hpp"

#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_header_start = 32768;
constexpr size_t k_largest_header = size_t{2} << 20;

// Debian keeps programs and headers in /usr, and gives clang a nearly empty /usr/lib/cuda. This is that /usr.
std::string debian_prefix(const std::string& root) {
  const bool debian = root.ends_with("/usr/lib/cuda") || root.ends_with("/usr/lib/nvidia-cuda-toolkit");
  return debian ? parent_path(parent_path(root)) : std::string();
}

std::string find_header(Machine& machine, const std::string& root, const std::string& name) {
  if (const std::string usr = debian_prefix(root); !usr.empty()) return machine.first_with({usr}, "/include/" + name);
  return machine.first_with({root, root + "/targets/x86_64-linux", root + "/targets/sbsa-linux"}, "/include/" + name);
}

std::string find_tool(Machine& machine, const std::string& root, const std::string& name) {
  const std::string usr = debian_prefix(root);
  return machine.first_with(usr.empty() ? Strings{root} : Strings{root, usr}, "/bin/" + name);
}

bool holds_toolkit(Machine& machine, const std::string& root) {
  return machine.exists(root + "/nvvm/libdevice") ||
         (machine.exists(root + "/bin/ptxas") && !find_header(machine, root, "crt/host_config.h").empty() &&
          !root.ends_with("/usr"));
}

std::string layout_of(Machine& machine, const std::string& root) {
  if (!debian_prefix(root).empty()) return "debian";
  if (contains(root, "/hpc_sdk/")) return "hpc-sdk";
  if (contains(root, "-packages/nvidia/")) return "pip";
  return machine.exists(root + "/conda-meta") ? "conda" : "nvidia";
}

void read_version(Machine& machine, const std::string& root, FactSet& toolkit) {
  const std::string header = find_header(machine, root, "cuda.h");
  toolkit.set(Fact::cuda_version_visible, header == root + "/include/cuda.h", root + "/include");
  if (header.empty()) return;
  const std::string digits =
      capture(machine.read(header, k_header_start).value_or(""), R"(^#\s*define\s+CUDA_VERSION\s+(\d{4,5})\b)");
  if (digits.empty()) return;
  const int number = std::stoi(digits);
  const std::string version = std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
  toolkit.set_version(Fact::cuda_header_version, version, header);
  toolkit.set_version(Fact::cuda_version, version, header);
}

// host_config.h is the authority on host compilers, and distributions patch it.
void read_host_limits(Machine& machine, const std::string& root, FactSet& toolkit) {
  const std::string header = find_header(machine, root, "crt/host_config.h");
  if (header.empty()) return;
  const std::string text = machine.read(header, k_header_start).value_or("");
  if (!contains(text, "__GNUC__")) return;
  const std::string gcc = capture(text, R"(^#\s*if __GNUC__ > (\d+).*\s+#\s*error)");
  toolkit.set_version(Fact::cuda_max_gcc, gcc.empty() ? "999" : gcc, header);
  const std::string refused =
      capture(text, R"(^#\s*if \(__clang_major__ >= (\d{1,3})\).*\s+#\s*error -- unsupported clang)");
  if (!refused.empty()) toolkit.set_version(Fact::cuda_max_clang, std::to_string(std::stoi(refused) - 1), header);
}

void read_math_header(Machine& machine, FactSet& toolkit) {
  const std::string header = find_header(machine, toolkit.text(Fact::cuda_path), "crt/math_functions.h");
  const std::string text = header.empty() ? "" : machine.read(header, k_largest_header).value_or("");
  for (const auto& [fact, declaration] : {std::pair{Fact::cuda_cospi_noexcept, " cospi(double x)"},
                                          std::pair{Fact::cuda_rsqrt_noexcept, " rsqrt(double x)"}}) {
    const size_t at = text.find(declaration);
    if (at != std::string::npos) toolkit.set(fact, text[at + std::string_view(declaration).size()] != ';', header);
  }
}

}  // namespace

std::string cuda_root_on_path(Machine& machine, const Environment& environment) {
  const std::string ptxas = machine.which("ptxas", variable(environment, "PATH"));
  const std::string folder = ptxas.empty() ? "" : parent_path(machine.real_path(ptxas));
  return base_name(folder) == "bin" ? parent_path(folder) : std::string();
}

Strings find_cuda_roots(Machine& machine, const Strings& prefixes) {
  const Environment& environment = machine.environment();
  Strings roots{cuda_root_on_path(machine, environment)};
  for (const auto& nvcc : machine.which_all("nvcc", variable(environment, "PATH"))) {
    roots.push_back(parent_path(parent_path(machine.real_path(nvcc))));
  }
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "CONDA_PREFIX"}) {
    roots.push_back(absolute_path("", variable(environment, name)));
  }
  for (const char* pattern : {"usr/local/cuda*", "opt/cuda*", "usr/lib/cuda", "opt/nvidia/hpc_sdk/*/*/cuda/*"}) {
    append(roots, machine.glob(machine.system_path(""), pattern));
  }
  const std::string home = variable(environment, "HOME");
  for (const auto& python : {variable(environment, "VIRTUAL_ENV"), variable(environment, "CONDA_PREFIX"),
                             home.empty() ? home : home + "/.local", machine.system_path("/usr/local")}) {
    if (!python.empty()) append(roots, machine.glob(python, "lib/python*/*-packages/nvidia/cu*"));
  }
  append(roots, prefixes);
  std::erase_if(roots, [&](const auto& root) { return !root.starts_with('/') || !holds_toolkit(machine, root); });
  return roots;
}

FactSet describe_cuda(Machine& machine, const std::string& root) {
  FactSet toolkit;
  std::string path = machine.real_path(root);
  if (const std::string usr = debian_prefix(path); !usr.empty()) path = usr + "/lib/cuda";
  const bool present = !path.empty() && (holds_toolkit(machine, path) || machine.exists(path + "/include/cuda.h"));
  toolkit.set(Fact::cuda_present, present, root);
  toolkit.set(Fact::cuda_path, path.empty() ? root : path, root);
  toolkit.set(Fact::cuda_aliases, Strings{root}, root);
  if (!present) return toolkit;

  toolkit.set(Fact::cuda_layout, layout_of(machine, path), path);
  toolkit.set(Fact::cuda_usable,
              machine.is_folder(path + "/bin") && machine.is_folder(path + "/include") &&
                  machine.exists(path + "/nvvm/libdevice/libdevice.10.bc"),
              path);
  const std::string headers = (debian_prefix(path).empty() ? path : debian_prefix(path)) + "/include";
  toolkit.set(Fact::cuda_has_headers, machine.exists(headers + "/cuda_runtime.h"), headers);
  toolkit.set(Fact::cuda_has_curand, machine.exists(headers + "/curand_mtgp32_kernel.h"), headers);
  toolkit.set_text(Fact::cuda_nvcc, find_tool(machine, path, "nvcc"), path);
  const std::string ptxas = find_tool(machine, path, "ptxas");
  toolkit.set(Fact::ptxas_found, !ptxas.empty(), path + "/bin");
  toolkit.set_text(Fact::ptxas_path, ptxas, path + "/bin");
  read_version(machine, path, toolkit);
  read_host_limits(machine, path, toolkit);
  return toolkit;
}

FactSet read_ptxas_answer(std::string_view output, const std::string& origin) {
  FactSet ptxas;
  ptxas.set_version(Fact::ptxas_version, capture(output, R"(release [\d.]+, V(\d+\.\d+\.\d+))"), origin);
  const Strings archs = capture_all(capture(output, R"(^--gpu-name(?s:.*?)Allowed values([^.]*))"), R"('(sm_\w+)')");
  if (!archs.empty()) ptxas.set(Fact::ptxas_archs, archs, origin);
  return ptxas;
}

void refine_cuda_version(FactSet& toolkit) {
  // ptxas knows the build number too. Where it belongs to another release, the headers name the toolkit.
  if (compare(toolkit.version(Fact::ptxas_version), Comparison::equal, toolkit.version(Fact::cuda_version)) !=
      Truth::no) {
    toolkit.copy(Fact::cuda_version, toolkit, Fact::ptxas_version);
  }
}

FactSet ask_ptxas(Machine& machine, const std::string& path, std::vector<ProbeRecord>& records) {
  FactSet ptxas;
  ptxas.set(Fact::ptxas_found, true, path);
  ptxas.set(Fact::ptxas_path, path, path);
  if (machine.read(path, 2) == "#!") machine.never_cache();
  const std::string origin = path + " --version";
  const ProcessResult version = machine.run({path, "--version"}, machine.environment());
  ptxas.override_with(read_ptxas_answer(version.output, origin));
  if (!ptxas.knows(Fact::ptxas_version)) {
    const bool ran = version.outcome == Outcome::found;
    records.push_back(
        {"ptxas", ran ? Outcome::failed : version.outcome, origin, ran ? "printed no version" : version.problem});
    return ptxas;
  }
  records.push_back({"ptxas", Outcome::found, origin, ""});
  ptxas.fill_from(read_ptxas_answer(machine.run({path, "--help"}, machine.environment()).output, path + " --help"));
  return ptxas;
}

void examine_cuda(Machine& machine, FactSet& toolkit, std::vector<ProbeRecord>& records) {
  read_math_header(machine, toolkit);
  const std::string root = toolkit.text(Fact::cuda_path);
  toolkit.set(Fact::cuda_stamp,
              machine.stamp({toolkit.text(Fact::ptxas_path), root + "/nvvm/libdevice/libdevice.10.bc",
                             find_header(machine, root, "crt/math_functions.h")}),
              root);
  if (!toolkit.is(Fact::ptxas_found)) return;
  toolkit.override_with(ask_ptxas(machine, toolkit.text(Fact::ptxas_path), records));
  refine_cuda_version(toolkit);
}

}  // namespace syclcheck

#include "core/probe/dependencies.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "core/util/file_descriptor.hpp"

namespace syclcheck {
namespace {

std::string identity(const struct stat& status) {
  std::string text;
  for (const auto number : std::initializer_list<std::uint64_t>{
           status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
           static_cast<std::uint64_t>(status.st_mtim.tv_sec), static_cast<std::uint64_t>(status.st_mtim.tv_nsec),
           static_cast<std::uint64_t>(status.st_ctim.tv_sec), static_cast<std::uint64_t>(status.st_ctim.tv_nsec)}) {
    text += std::to_string(number);
    text += ':';
  }
  return text;
}

}  // namespace

std::string observe(Aspect aspect, const std::string& path) {
  if (aspect == Aspect::real_path) {
    std::array<char, PATH_MAX> resolved{};
    return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : "";
  }
  if (aspect == Aspect::content) {
    constexpr size_t k_largest = 65536;
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    return file ? file.read(k_largest).value_or("") : "";
  }
  struct stat status {};
  const bool follows_link = aspect != Aspect::owner && aspect != Aspect::link;
  if ((follows_link ? stat : lstat)(path.c_str(), &status) != 0) return {};
  if (aspect == Aspect::owner) return std::to_string(status.st_uid);
  if (aspect == Aspect::link) return std::string(S_ISLNK(status.st_mode) ? "link" : k_no_link);
  if (aspect == Aspect::presence) return "there";
  if (aspect == Aspect::identity) return identity(status);
  if (aspect == Aspect::access) return access(path.c_str(), R_OK | W_OK) == 0 ? "open" : "closed";
  if (S_ISDIR(status.st_mode)) return "folder";
  if (!S_ISREG(status.st_mode)) return "special";
  return (status.st_mode & 0111) != 0 && access(path.c_str(), X_OK) == 0 ? "program" : "file";
}

bool still_holds(std::string_view subject, std::string_view state) {
  return !subject.empty() && observe(static_cast<Aspect>(subject[0]), std::string(subject.substr(1))) == state;
}

bool still_hold(const Dependencies& dependencies) {
  return std::ranges::all_of(dependencies, [](const auto& entry) { return still_holds(entry.first, entry.second); });
}

bool changed_just_now(const std::string& path) {
  struct stat status {};
  timespec now{};
  if (stat(path.c_str(), &status) != 0 || clock_gettime(CLOCK_REALTIME, &now) != 0) return false;
  // Local file systems stamp by the kernel's tick; one that keeps no nanoseconds may round to two seconds.
  const double resolution = status.st_ctim.tv_nsec == 0 ? 2.0 : 0.012;
  const double age = static_cast<double>(now.tv_sec - status.st_ctim.tv_sec) +
                     static_cast<double>(now.tv_nsec - status.st_ctim.tv_nsec) / 1e9;
  return age > -resolution && age < resolution;
}

bool is_judged(std::string_view variable) {
  return one_of(variable, {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "HIPCC_COMPILE_FLAGS_APPEND",
                           "ACPP_TARGETS", "HIPSYCL_TARGETS", "ACPP_CUDA_PATH", "ACPP_ROCM_PATH", "ROCM_PATH",
                           "CUDA_VISIBLE_DEVICES", "ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER"}) ||
         // These only change how a program runs, and rules read them from command.variables.
         one_of(variable, {"CUDA_DISABLE_PTX_JIT", "CUDA_FORCE_PTX_JIT", "HSA_OVERRIDE_GFX_VERSION", "HSA_XNACK",
                           "IGC_EnableDPEmulation", "OverrideDefaultFP64Settings", "SYCL_BE", "SYCL_CACHE_PERSISTENT",
                           "SYCL_PI_LEVEL_ZERO_USE_IMMEDIATE_COMMANDLISTS", "SYCL_UR_USE_LEVEL_ZERO_V2",
                           "UR_L0_USE_IMMEDIATE_COMMANDLISTS", "ZE_FLAT_DEVICE_HIERARCHY", "ZES_ENABLE_SYSMAN"});
}

bool influences_probes(std::string_view variable) {
  constexpr auto k_prefixes = std::to_array<std::string_view>(
      {"ACPP",       "CCC_",   "CLANG",    "COMPILER",    "CONDA",         "CUDA",  "CXX",    "DPCPP",
       "GCC",        "GXX",    "HIP",      "HOME",        "HSA_",          "ICPX",  "ICX",    "IGC_",
       "INCLUDE",    "INTEL",  "__INTEL",  "LD_",         "LIBRARIES",     "LLVM",  "NEO",    "NV",
       "OCL",        "ONEAPI", "OPENSYCL", "Override",    "POCL_",         "PTXAS", "PYTHON", "ROC",
       "SPACK_ROOT", "SYCL",   "UR_",      "VIRTUAL_ENV", "XDG_DATA_HOME", "ZE"});
  return variable.ends_with("PATH") ||
         std::ranges::any_of(k_prefixes, [&](auto prefix) { return variable.starts_with(prefix); });
}

Environment process_environment() {
  Environment environment;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const size_t equals = assignment.find('=');
    if (equals != std::string_view::npos)
      environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return environment;
}

}  // namespace syclcheck

#include "core/judge/typical_job.hpp"

#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

std::optional<std::string> flags_for(const std::string& family, const std::string& vendor, const std::string& arch) {
  const bool dpcpp = one_of(family, {"icpx", "dpcpp", ""});
  const auto with_arch = [&](const char* flag) { return arch.empty() ? "" : flag + arch; };
  if (vendor == "nvidia") {
    if (dpcpp)
      return "-fsycl -fsycl-targets=nvptx64-nvidia-cuda" + with_arch(" -Xsycl-target-backend --cuda-gpu-arch=") +
             " a.cpp";
    if (family == "acpp") return "--acpp-targets=cuda" + with_arch(":") + " a.cpp";
    if (family == "clang") return "-std=c++17" + with_arch(" --offload-arch=") + " a.cu";
    if (family == "nvcc") return with_arch("-arch=") + " a.cu";
  } else if (vendor == "amd") {
    if (dpcpp)
      return "-fsycl -fsycl-targets=amdgcn-amd-amdhsa" + with_arch(" -Xsycl-target-backend --offload-arch=") + " a.cpp";
    if (family == "acpp") return "--acpp-targets=hip" + with_arch(":") + " a.cpp";
    if (one_of(family, {"clang", "hipcc"})) return with_arch("--offload-arch=") + " a.hip";
  } else if (dpcpp || family == "acpp") {
    return dpcpp ? "-fsycl a.cpp" : "a.cpp";
  }
  return std::nullopt;
}

}  // namespace

std::optional<Job> typical_job(const std::string& program, const std::string& family, const std::string& vendor,
                               const std::string& arch) {
  const auto flags = flags_for(family, vendor, arch);
  if (!flags) return std::nullopt;
  return Job{{program, split_words(*flags), "/"}};
}

std::string common_arch(const std::string& vendor) { return vendor == "amd" ? "gfx90a" : "sm_75"; }

std::string toolkit_flag(const std::string& family, const std::string& toolkit, const std::string& root) {
  return (family == "acpp" ? "--acpp-" : "--") + toolkit + "-path=" + root;
}

std::string usual_program(const std::string& family) { return family == "dpcpp" ? "clang++" : family; }

}  // namespace syclcheck

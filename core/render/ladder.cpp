#include "core/render/ladder.hpp"

namespace syclcheck {
namespace {

std::string listed(Strings parts, std::string_view separator = ", ") {
  std::erase(parts, "");
  return join(parts, separator);
}

// Empty where the rung does not apply, or nothing is known of it.
std::string detail_of(Rung rung, const FactSet& facts) {
  const Strings backends = facts.list(Fact::device_backends);
  const std::string vendor = facts.text(Fact::device_vendor);
  const auto about = [&](const char* label, Fact fact, bool applies = true) {
    return applies && facts.knows(fact) ? label + facts.text(fact) : "";
  };
  switch (rung) {
    case Rung::bus:
      return listed({facts.text(Fact::device_pci_address), about("id ", Fact::device_pci_id)});
    case Rung::kernel_driver:
      return listed({facts.text(Fact::device_kernel_driver), about("", Fact::nvidia_module, vendor == "nvidia")}, " ");
    case Rung::device_node:
      return facts.text(Fact::device_node);
    case Rung::user_driver:
      return listed({about("", Fact::nvidia_library, vendor == "nvidia"),
                     about("compute runtime build ", Fact::intel_build, vendor == "intel"),
                     about("", Fact::device_platform, vendor != "intel"),
                     about("", Fact::device_driver_version, vendor != "intel")});
    case Rung::loader:
      return listed({about("CUDA ", Fact::nvidia_cuda, vendor == "nvidia"),
                     about("Level Zero ", Fact::level_zero_version, has(backends, "level_zero")),
                     about("OpenCL from ", Fact::opencl_vendors, has(backends, "opencl")),
                     vendor == "amd" && facts.is(Fact::hip_found) ? "ROCm" : ""});
    case Rung::adapter:
      return about("", Fact::runtime_library, facts.is(Fact::device_has_adapter));
    case Rung::variables:
      break;
  }
  return listed({facts.text(Fact::selector_setting), about("listed as ", Fact::device_indices)});
}

}  // namespace

std::string toolkit_label(const FactSet& facts) {
  if (facts.knows(Fact::cuda_version)) return "CUDA " + facts.text(Fact::cuda_version);
  return facts.knows(Fact::rocm_version) ? "ROCm " + facts.text(Fact::rocm_version) : "";
}

std::string device_label(const FactSet& device) {
  static const std::map<std::string, std::string> k_kinds = {
      {"nvidia", "NVIDIA GPU"}, {"intel", "Intel GPU"}, {"amd", "AMD GPU"}, {"cpu", "CPU"}};
  const auto kind = k_kinds.find(device.text(Fact::device_vendor));
  std::string label = device.text(Fact::device_name);
  if (label.empty())
    label = listed({kind != k_kinds.end() ? kind->second : "GPU", device.text(Fact::device_pci_address)}, " at ");
  const std::string detail = device.text(device.knows(Fact::device_arch) ? Fact::device_arch : Fact::device_platform);
  return detail.empty() ? label : label + " (" + detail + ")";
}

std::vector<LadderStep> ladder_of(const JudgedDevice& device) {
  std::vector<LadderStep> steps;
  for (int number = 0; number <= static_cast<int>(device.broken.value_or(Rung::variables)); ++number) {
    const auto rung = static_cast<Rung>(number);
    const bool broken = device.broken == rung;
    if (std::string detail = broken ? device.rule : detail_of(rung, device.facts); !detail.empty())
      steps.push_back({rung, broken, std::move(detail)});
  }
  return steps;
}

}  // namespace syclcheck

// The CUDA driver API and NVML, declared here since their headers are not free to depend on.
#include <array>
#include <cstdlib>

#include "core/probe/driver_child.hpp"
#include "core/util/pattern.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

constexpr unsigned k_success = 0;
constexpr int k_capability_major = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
constexpr int k_capability_minor = 76;
constexpr unsigned k_most_devices = 1024;

// Larger than NVML's buffers for a version (80 bytes) and a name (96).
using Text = std::array<char, 256>;
constexpr unsigned k_text_size = 255;

// Room for a whole nvmlPciInfo_t, which begins with the address.
struct alignas(unsigned) PciInfo {
  Text address;
};

FactSet device_facts(const Text& name, const Text& address, int major, int minor, const char* origin) {
  FactSet device;
  device.set(Fact::device_vendor, "nvidia", origin);
  device.set_text(Fact::device_name, name.data(), origin);
  if (major > 0) device.set(Fact::device_arch, "sm_" + std::to_string(major) + std::to_string(minor), origin);
  // As sysfs writes it: the domain has four digits, or more where it needs them.
  device.set_text(Fact::device_pci_address, lower(capture(address.data(), R"(^0*(\w{4,}:\w\w:\w\w\.\d))")), origin);
  device.set(Fact::device_visible, true, origin);
  return device;
}

// NVML lists the machine's GPUs in a fifth of cuInit's time, and whatever CUDA_VISIBLE_DEVICES says.
std::vector<FactSet> ask_nvml(FactSet& drivers) {
  const VendorLibrary nvml("libnvidia-ml.so.1");
  std::vector<FactSet> devices;
  if (!nvml) return devices;
  const unsigned status = nvml.call("nvmlInit_v2");
  drivers.set(Fact::nvidia_nvml_error, std::to_string(status), "nvmlInit_v2");
  if (status != k_success) return devices;
  if (Text version{}; nvml.call("nvmlSystemGetDriverVersion", version.data(), k_text_size) == k_success) {
    drivers.set_version(Fact::nvidia_driver, version.data(), "nvmlSystemGetDriverVersion");
  }
  unsigned count = 0;
  nvml.call("nvmlDeviceGetCount_v2", &count);
  for (unsigned index = 0; index < std::min(count, k_most_devices); ++index) {
    void* handle = nullptr;
    // A scheduler may bar this job from some of the GPUs.
    if (nvml.call("nvmlDeviceGetHandleByIndex_v2", index, &handle) != k_success) continue;
    Text name{};
    int major = 0;
    int minor = 0;
    nvml.call("nvmlDeviceGetName", handle, name.data(), k_text_size);
    nvml.call("nvmlDeviceGetCudaComputeCapability", handle, &major, &minor);
    PciInfo pci{};
    nvml.call("nvmlDeviceGetPciInfo_v3", handle, &pci);
    devices.push_back(device_facts(name, pci.address, major, minor, "NVML"));
  }
  nvml.call("nvmlShutdown");
  return devices;
}

std::vector<FactSet> ask_cuda(const VendorLibrary& cuda, FactSet& drivers) {
  std::vector<FactSet> devices;
  const unsigned status = cuda.call("cuInit", 0U);
  drivers.set(Fact::nvidia_error, std::to_string(status), "cuInit");
  int count = 0;
  if (status == k_success) cuda.call("cuDeviceGetCount", &count);
  for (int index = 0; index < std::min<int>(count, k_most_devices); ++index) {
    int handle = 0;
    if (cuda.call("cuDeviceGet", &handle, index) != k_success) continue;
    Text name{};
    int major = 0;
    int minor = 0;
    cuda.call("cuDeviceGetName", name.data(), static_cast<int>(k_text_size), handle);
    cuda.call("cuDeviceGetAttribute", &major, k_capability_major, handle);
    cuda.call("cuDeviceGetAttribute", &minor, k_capability_minor, handle);
    Text address{};
    cuda.call("cuDeviceGetPCIBusId", address.data(), static_cast<int>(k_text_size), handle);
    devices.push_back(device_facts(name, address, major, minor, "the CUDA driver API"));
  }
  return devices;
}

// The devices that CUDA offers, then those that only NVML lists.
std::vector<FactSet> merge(std::vector<FactSet> offered, std::vector<FactSet> listed, const FactSet& drivers) {
  for (const auto& device : offered) {
    const Fact key = device.knows(Fact::device_pci_address) ? Fact::device_pci_address : Fact::device_arch;
    const auto same =
        std::ranges::find(listed, device.text(key), [&](const FactSet& other) { return other.text(key); });
    if (same != listed.end()) listed.erase(same);
  }
  constexpr std::string_view k_no_device = "100";
  const bool hidden = one_of(drivers.text(Fact::nvidia_error), {"0", k_no_device});
  const char* filter = getenv("CUDA_VISIBLE_DEVICES");
  const char* origin = "listed by NVML, but not by the CUDA driver API";
  for (auto& device : listed) {
    if (hidden) device.set(filter != nullptr ? Fact::device_visible : Fact::device_listed, false, origin);
    if (hidden && filter != nullptr)
      device.set(Fact::device_hidden_by, "CUDA_VISIBLE_DEVICES=" + quote_word(filter), origin);
    offered.push_back(device);
  }
  return offered;
}

}  // namespace

void query_nvidia(bool initialize) {
  FactSet drivers;
  const VendorLibrary cuda("libcuda.so.1");
  drivers.set(Fact::nvidia_present, static_cast<bool>(cuda), "dlopen of libcuda.so.1");
  if (cuda) {
    const std::string library = cuda.path();
    drivers.set_text(Fact::nvidia_library, library, "dlopen of libcuda.so.1");
    drivers.set_version(Fact::nvidia_library_version, capture(library, R"(\.so\.(\d{3,}(?:\.\d+)+)$)"), library);
    int version = 0;
    const unsigned status = cuda.call("cuDriverGetVersion", &version);
    drivers.set(Fact::nvidia_error, std::to_string(status), "cuDriverGetVersion");
    if (status == k_success) {
      drivers.set_version(Fact::nvidia_cuda, std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10),
                          "cuDriverGetVersion");
    }
  }
  report_facts(k_drivers_line, drivers);

  std::vector<FactSet> devices = ask_nvml(drivers);
  report_facts(k_drivers_line, drivers);
  // NVML's list is CUDA's too, unless a variable filters it or the two libraries are of different drivers. So is its
  // order, by which selectors go, only where all GPUs are alike: CUDA puts the fastest first.
  const bool are_alike = std::ranges::all_of(devices, [&](const FactSet& device) {
    return device.text(Fact::device_name) == devices.front().text(Fact::device_name);
  });
  const bool nvml_suffices = !devices.empty() && are_alike && getenv("CUDA_VISIBLE_DEVICES") == nullptr &&
                             drivers.text(Fact::nvidia_driver) == drivers.text(Fact::nvidia_library_version);
  if (drivers.text(Fact::nvidia_error) == "0" && (initialize || !nvml_suffices)) {
    const std::vector<FactSet> offered = ask_cuda(cuda, drivers);
    devices = merge(offered, devices, drivers);
    report_facts(k_drivers_line, drivers);
  }
  for (const auto& device : devices) report_facts(k_device_line, device);
}

}  // namespace syclcheck

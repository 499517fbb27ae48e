// Intel's GPUs, through the Level Zero loader.
#include <level_zero/loader/ze_loader.h>
#include <level_zero/ze_api.h>

#include <cstring>

#include "core/probe/driver_child.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_level_zero_origin = "the Level Zero loader";
constexpr uint32_t k_intel = 0x8086;

// From API 1.5 and 1.10, which are newer than the oldest headers that we build with.
struct IpVersion {
  uint32_t stype = 0x1000f;
  const void* next = nullptr;
  uint32_t version = 0;
};
struct InitDrivers {
  uint32_t stype = 0x20021;
  const void* next = nullptr;
  uint32_t flags = 1;  // GPUs only.
};

void read_loader_version(const VendorLibrary& loader, FactSet& drivers) {
  size_t count = 0;
  if (loader.call("zelLoaderGetVersions", &count, static_cast<zel_component_version_t*>(nullptr)) != 0) return;
  std::vector<zel_component_version_t> components(count);
  if (count == 0 || loader.call("zelLoaderGetVersions", &count, components.data()) != 0) return;
  for (const auto& component : components) {
    const zel_version_t& version = component.component_lib_version;
    if (std::strncmp(static_cast<const char*>(component.component_name), "loader", ZEL_COMPONENT_STRING_SIZE) != 0)
      continue;
    drivers.set_version(
        Fact::level_zero_version,
        std::to_string(version.major) + "." + std::to_string(version.minor) + "." + std::to_string(version.patch),
        "zelLoaderGetVersions");
  }
}

// True if it is a GPU of Intel's.
bool report_level_zero_device(const VendorLibrary& loader, ze_device_handle_t handle) {
  IpVersion ip;
  ze_device_properties_t properties{};
  properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  properties.pNext = &ip;
  if (loader.call("zeDeviceGetProperties", handle, &properties) != 0 || properties.type != ZE_DEVICE_TYPE_GPU)
    return false;
  FactSet device;
  const auto* name = static_cast<const char*>(properties.name);
  device.set(Fact::device_vendor, properties.vendorId == k_intel ? "intel" : "other", k_level_zero_origin);
  device.set_text(Fact::device_name, {name, strnlen(name, sizeof properties.name)}, k_level_zero_origin);
  device.set(Fact::device_pci_id, hexadecimal(properties.deviceId), k_level_zero_origin);
  device.set(Fact::device_visible, true, k_level_zero_origin);
  // What the number means is each vendor's own affair.
  if (ip.version != 0 && properties.vendorId == k_intel) {
    device.set_version(Fact::device_ip,
                       std::to_string(ip.version >> 22) + "." + std::to_string((ip.version >> 14) & 0xff) + "." +
                           std::to_string(ip.version & 0x3f),
                       k_level_zero_origin);
  }
  ze_device_module_properties_t modules{};
  modules.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES;
  if (loader.call("zeDeviceGetModuleProperties", handle, &modules) == 0) {
    device.set(Fact::device_fp64, (modules.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0, k_level_zero_origin);
  }
  report_facts(k_device_line, device);
  return properties.vendorId == k_intel;
}

void read_intel_build(const VendorLibrary& loader, ze_driver_handle_t driver, FactSet& drivers) {
  // Intel's GPU driver reports 0x01030000 plus its build number, whatever its release is called.
  constexpr uint32_t k_version_base = 0x01030000;
  ze_driver_properties_t properties{};
  properties.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES;
  if (loader.call("zeDriverGetProperties", driver, &properties) == 0 && properties.driverVersion > k_version_base) {
    drivers.set_version(Fact::intel_build, std::to_string(properties.driverVersion - k_version_base),
                        "zeDriverGetProperties");
  }
}

// zeInit works with every driver there is; it is deprecated, so a driver to come may answer only zeInitDrivers.
std::vector<ze_driver_handle_t> start_drivers(const VendorLibrary& loader, FactSet& drivers) {
  const unsigned status = loader.call("zeInit", ze_init_flags_t{ZE_INIT_FLAG_GPU_ONLY});
  InitDrivers request;
  auto handles = enumerate<ze_driver_handle_t>([&](uint32_t* count, ze_driver_handle_t* items) {
    return status == 0 ? loader.call("zeDriverGet", count, items)
                       : loader.call("zeInitDrivers", count, items, &request);
  });
  drivers.set(Fact::level_zero_error, hexadecimal(handles.empty() ? status : 0), "zeInit");
  return handles;
}

}  // namespace

void query_level_zero(const char* loader_path) {
  FactSet drivers;
  const VendorLibrary loader(loader_path);
  drivers.set(Fact::level_zero_present, static_cast<bool>(loader), "dlopen of libze_loader.so.1");
  // A loader without a driver does not tell its version, but its file's name does.
  drivers.set_version(Fact::level_zero_version, capture(loader.path(), R"(\.so\.(\d+\.\d+\.\d+)$)"), loader.path());
  report_facts(k_drivers_line, drivers);
  if (!loader) return;
  for (auto* driver : start_drivers(loader, drivers)) {
    const auto devices = enumerate<ze_device_handle_t>(
        [&](uint32_t* count, ze_device_handle_t* items) { return loader.call("zeDeviceGet", driver, count, items); });
    // Another driver, as an NPU's, numbers its versions in its own way.
    for (auto* device : devices) {
      if (report_level_zero_device(loader, device)) read_intel_build(loader, driver, drivers);
    }
  }
  read_loader_version(loader, drivers);
  report_facts(k_drivers_line, drivers);
}

}  // namespace syclcheck

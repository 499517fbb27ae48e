// A Level Zero driver for the real loader: build 29735, with one Arc A750. ZE_STANDIN=crash makes it crash,
// ZE_STANDIN=npu makes it an NPU's, and any ZE_AFFINITY_MASK hides the device.
#include <level_zero/ze_ddi.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

bool mode_is(const std::string& mode) {
  const char* value = getenv("ZE_STANDIN");
  return value != nullptr && mode == value;
}

struct IpVersion {
  uint32_t stype;
  void* next;
  uint32_t version;
};

// Newer loaders read a table pointer at the start of each handle, so there must be zeroed memory behind it.
void* g_handle_memory[16];  // NOLINT(*-avoid-c-arrays)

template <typename Handle>
ze_result_t list_one(uint32_t* count, Handle* handles) {
  *count = 1;
  if (handles != nullptr) *handles = reinterpret_cast<Handle>(&g_handle_memory);
  return ZE_RESULT_SUCCESS;
}

ze_result_t device_properties(ze_device_handle_t /*device*/, ze_device_properties_t* properties) {
  if (properties->stype != ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  properties->type = mode_is("npu") ? ZE_DEVICE_TYPE_VPU : ZE_DEVICE_TYPE_GPU;
  properties->vendorId = 0x8086;
  properties->deviceId = 0x56a1;
  std::snprintf(static_cast<char*>(properties->name), sizeof properties->name, "Stand-in Arc");
  auto* extension = static_cast<IpVersion*>(properties->pNext);
  if (extension != nullptr && extension->stype == 0x1000f) extension->version = 0x030dc008;
  return ZE_RESULT_SUCCESS;
}

}  // namespace

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t /*version*/, ze_global_dditable_t* pDdiTable) {
  pDdiTable->pfnInit = [](ze_init_flags_t) {
    if (mode_is("crash")) raise(SIGSEGV);
    return ZE_RESULT_SUCCESS;
  };
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t /*version*/, ze_driver_dditable_t* pDdiTable) {
  pDdiTable->pfnGet = list_one<ze_driver_handle_t>;
  pDdiTable->pfnGetProperties = [](ze_driver_handle_t, ze_driver_properties_t* properties) {
    if (properties->stype != ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    properties->driverVersion = mode_is("npu") ? 1700000000 : 0x01030000 + 29735;
    return ZE_RESULT_SUCCESS;
  };
  pDdiTable->pfnGetExtensionProperties = [](ze_driver_handle_t, uint32_t* count, ze_driver_extension_properties_t*) {
    *count = 0;
    return ZE_RESULT_SUCCESS;
  };
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t /*version*/, ze_device_dditable_t* pDdiTable) {
  pDdiTable->pfnGet = [](ze_driver_handle_t, uint32_t* count, ze_device_handle_t* devices) {
    if (getenv("ZE_AFFINITY_MASK") == nullptr) return list_one(count, devices);
    *count = 0;
    return ZE_RESULT_SUCCESS;
  };
  pDdiTable->pfnGetProperties = device_properties;
  pDdiTable->pfnGetModuleProperties = [](ze_device_handle_t, ze_device_module_properties_t* properties) {
    if (properties->stype != ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    properties->flags = ZE_DEVICE_MODULE_FLAG_FP16;
    return ZE_RESULT_SUCCESS;
  };
  return ZE_RESULT_SUCCESS;
}

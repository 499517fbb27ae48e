// OpenCL's devices. The few entry points are declared here, as they have been the same since OpenCL 1.0.
#include "core/probe/driver_child.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_opencl_origin = "OpenCL";
constexpr std::uint32_t k_platform_name = 0x0902;
constexpr std::uint32_t k_device_type = 0x1000;
constexpr std::uint32_t k_vendor_id = 0x1001;
constexpr std::uint32_t k_device_name = 0x102b;
constexpr std::uint32_t k_driver_version = 0x102d;
constexpr std::uint32_t k_extensions = 0x1030;
constexpr std::uint32_t k_il_version = 0x105b;
constexpr std::uint32_t k_intel_device_id = 0x4251;
constexpr std::uint64_t k_cpu = 2;
constexpr std::uint64_t k_gpu = 4;

using GetInfo = int (*)(void* object, std::uint32_t what, size_t size, void* value, size_t* written);

// In the order of the dispatch table that every object of a driver begins with a pointer to.
struct Api {
  int (*get_platforms)(std::uint32_t room, void** platforms, std::uint32_t* count);
  GetInfo get_platform_info;
  int (*get_devices)(void* platform, std::uint64_t types, std::uint32_t room, void** devices, std::uint32_t* count);
  GetInfo get_device_info;
};

template <typename Value>
Value ask(GetInfo get, void* object, std::uint32_t what) {
  Value value{};
  get(object, what, sizeof value, &value, nullptr);
  return value;
}

std::string ask_text(GetInfo get, void* object, std::uint32_t what) {
  size_t size = 0;
  if (get(object, what, 0, nullptr, &size) != 0) return {};
  std::vector<char> text(size + 1);
  get(object, what, size, text.data(), nullptr);
  return std::string(trim(text.data()));
}

void report_opencl_device(const Api& api, void* handle, const std::string& platform) {
  const auto text = [&](std::uint32_t what) { return ask_text(api.get_device_info, handle, what); };
  const auto type = ask<std::uint64_t>(api.get_device_info, handle, k_device_type);
  const auto vendor = ask<std::uint32_t>(api.get_device_info, handle, k_vendor_id);
  const bool is_intel_gpu = (type & k_gpu) != 0 && vendor == 0x8086 && platform.starts_with("Intel");
  FactSet device;
  // An FPGA or its emulator only takes up a number.
  if ((type & (k_cpu | k_gpu)) == 0) return report_facts(k_device_line, device);
  device.set(Fact::device_vendor_id, hexadecimal(vendor), k_opencl_origin);
  device.set(Fact::device_vendor, is_intel_gpu ? "intel" : (type & k_cpu) != 0 ? "cpu" : "other", k_opencl_origin);
  device.set_text(Fact::device_name, text(k_device_name), k_opencl_origin);
  device.set_text(Fact::device_platform, platform, k_opencl_origin);
  device.set_text(Fact::device_driver_version, text(k_driver_version), k_opencl_origin);
  device.set(Fact::device_fp64, contains(text(k_extensions), "cl_khr_fp64"), k_opencl_origin);
  device.set(Fact::device_spirv, contains(text(k_il_version), "SPIR-V"), k_opencl_origin);
  device.set(Fact::device_visible, true, k_opencl_origin);
  if (const auto id = is_intel_gpu ? ask<std::uint32_t>(api.get_device_info, handle, k_intel_device_id) : 0; id != 0) {
    device.set(Fact::device_pci_id, hexadecimal(id), k_opencl_origin);
  }
  report_facts(k_device_line, device);
}

void report_platform(const Api& api, void* platform) {
  if (api.get_platform_info == nullptr || api.get_devices == nullptr || api.get_device_info == nullptr) return;
  const std::string name = ask_text(api.get_platform_info, platform, k_platform_name);
  // The SYCL runtimes pass over these two, and reach their GPUs through CUDA and HIP.
  if (matches(name, "NVIDIA CUDA|AMD Accelerated")) return;
  const auto devices = enumerate<void*>(
      [&](std::uint32_t* count, void** items) { return api.get_devices(platform, 0xffffffff, *count, items, count); });
  for (void* device : devices) report_opencl_device(api, device, name);
}

std::vector<void*> platforms_of(decltype(Api::get_platforms) get) {
  if (get == nullptr) return {};
  return enumerate<void*>([&](std::uint32_t* count, void** items) { return get(*count, items, count); });
}

template <typename Find>
Api api_from(const Find& find) {
  return {reinterpret_cast<decltype(Api::get_platforms)>(find("clGetPlatformIDs")),
          reinterpret_cast<GetInfo>(find("clGetPlatformInfo")),
          reinterpret_cast<decltype(Api::get_devices)>(find("clGetDeviceIDs")),
          reinterpret_cast<GetInfo>(find("clGetDeviceInfo"))};
}

// Since cl_khr_icd 2.0, a table may hold only a tag, and the driver is asked for each entry point.
Api api_of(void* platform, void* (*find_extension)(const char*)) {
  constexpr std::uint64_t k_icd_2_tag = 0x4f50454e434c3331;
  const Api& table = **static_cast<const Api**>(platform);
  if (reinterpret_cast<std::uintptr_t>(table.get_platforms) != k_icd_2_tag) return table;
  const auto find =
      reinterpret_cast<void* (*)(void*, const char*)>(find_extension("clIcdGetFunctionAddressForPlatformKHR"));
  return api_from([&](const char* name) { return find != nullptr ? find(platform, name) : nullptr; });
}

}  // namespace

void query_opencl_loader(const char* loader_path) {
  const VendorLibrary loader(loader_path);
  const Api api = api_from([&](const char* name) { return loader.symbol(name); });
  for (void* platform : platforms_of(api.get_platforms)) report_platform(api, platform);
}

void query_opencl_drivers(const Strings& libraries) {
  std::vector<void*> seen;  // One driver is often named twice.
  for (const auto& path : libraries) {
    const auto find =
        reinterpret_cast<void* (*)(const char*)>(VendorLibrary(path.c_str()).symbol("clGetExtensionFunctionAddress"));
    if (find == nullptr) continue;
    for (void* platform :
         platforms_of(reinterpret_cast<decltype(Api::get_platforms)>(find("clIcdGetPlatformIDsKHR")))) {
      if (has(seen, platform)) continue;
      seen.push_back(platform);
      report_platform(api_of(platform, find), platform);
    }
  }
}

}  // namespace syclcheck

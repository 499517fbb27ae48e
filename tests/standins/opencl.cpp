// Poses as libOpenCL.so.1 and as a driver, with one platform and one CPU. OPENCL_STANDIN is "pocl", "hang", "crash",
// "icd-2" for a driver of cl_khr_icd 2.0, or "wordy" for a long list of extensions.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

constexpr int k_invalid_value = -30;

// The platform and the device alike: each object begins with a pointer to the dispatch table.
std::array<std::uintptr_t, 4> g_table;
const std::array<const void*, 2> k_object{&g_table, nullptr};

bool mode_is(const std::string& mode) {
  const char* value = getenv("OPENCL_STANDIN");
  return value != nullptr && mode == value;
}

int list_one(std::uint32_t room, const void** items, std::uint32_t* count) {
  if (items != nullptr ? room == 0 : count == nullptr) return k_invalid_value;
  if (items != nullptr) *items = &k_object;
  if (count != nullptr) *count = 1;
  return 0;
}

struct Reply {
  size_t room;
  void* place;
  size_t* written;

  int bytes(const void* data, size_t size) const {
    if (place != nullptr && room < size) return k_invalid_value;
    if (place != nullptr) std::memcpy(place, data, size);
    if (written != nullptr) *written = size;
    return 0;
  }
  int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
  template <typename Number>
  int number(Number value) const {
    return bytes(&value, sizeof value);
  }
};

}  // namespace

extern "C" {

int clGetPlatformIDs(std::uint32_t room, const void** platforms, std::uint32_t* count) {
  if (mode_is("hang")) pause();
  if (mode_is("crash")) raise(SIGSEGV);
  return list_one(room, platforms, count);
}

int clGetPlatformInfo(void* /*platform*/, std::uint32_t what, size_t size, void* value, size_t* written) {
  if (what != 0x0902) return k_invalid_value;
  return Reply{size, value, written}.text(mode_is("pocl") ? "Portable Computing Language" : "Intel(R) OpenCL");
}

int clGetDeviceIDs(void* /*platform*/, std::uint64_t /*types*/, std::uint32_t room, const void** devices,
                   std::uint32_t* count) {
  return list_one(room, devices, count);
}

int clGetDeviceInfo(void* /*device*/, std::uint32_t what, size_t size, void* value, size_t* written) {
  const Reply reply{size, value, written};
  if (what == 0x1000) return reply.number<std::uint64_t>(2);
  if (what == 0x1001) return reply.number<std::uint32_t>(mode_is("pocl") ? 0x10006 : 0x8086);
  if (what == 0x1030 && mode_is("wordy")) return reply.text("cl_" + std::string(20000, 'x') + " cl_khr_fp64");
  return reply.text(what == 0x105b ? "SPIR-V_1.2" : "Stand-in CPU");
}

void* clIcdGetFunctionAddressForPlatformKHR(void* /*platform*/, const char* function) {
  const std::string name = function;
  if (name == "clGetPlatformInfo") return reinterpret_cast<void*>(clGetPlatformInfo);
  if (name == "clGetDeviceIDs") return reinterpret_cast<void*>(clGetDeviceIDs);
  return name == "clGetDeviceInfo" ? reinterpret_cast<void*>(clGetDeviceInfo) : nullptr;
}

void* clGetExtensionFunctionAddress(const char* function) {
  const auto entry = [](auto* address) { return reinterpret_cast<std::uintptr_t>(address); };
  g_table = {entry(clGetPlatformIDs), entry(clGetPlatformInfo), entry(clGetDeviceIDs), entry(clGetDeviceInfo)};
  if (mode_is("icd-2")) g_table = {0x4f50454e434c3331, 0, 0, 0};
  const std::string name = function;
  if (name == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(clGetPlatformIDs);
  const bool looks_up = mode_is("icd-2") && name == "clIcdGetFunctionAddressForPlatformKHR";
  return looks_up ? reinterpret_cast<void*>(clIcdGetFunctionAddressForPlatformKHR) : nullptr;
}
}

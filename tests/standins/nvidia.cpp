// Poses as both libcuda.so.1 and libnvidia-ml.so.1: driver 570.86.10 for CUDA 12.8, with one sm_86 GPU.
// NVIDIA_STANDIN names a way to misbehave, or the error that cuInit returns; "mixed" adds a faster GPU, and "barred"
// one that may not be used.
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

struct Gpu {
  const char* name;
  int major;
  int minor;
  unsigned domain;
  unsigned bus;
};

// In NVML's order. CUDA's is the fastest first.
constexpr std::array<Gpu, 2> k_gpus{{{"Stand-in GPU", 8, 6, 0, 3}, {"Faster stand-in GPU", 9, 0, 0x10000, 0xa1}}};

// nvmlPciInfo_t.
struct PciInfo {
  std::array<char, 16> legacy_address;
  std::array<unsigned, 5> numbers;
  std::array<char, 32> address;
};

constexpr int k_cuda_invalid_value = 1;
constexpr int k_cuda_not_initialized = 3;
constexpr int k_nvml_uninitialized = 1;
constexpr int k_nvml_no_permission = 4;
constexpr int k_nvml_insufficient_size = 7;

bool g_cuda_is_ready = false;
bool g_nvml_is_ready = false;

std::string mode() {
  const char* value = getenv("NVIDIA_STANDIN");
  return value != nullptr ? value : "";
}

int usable_count() { return mode() == "mixed" ? 2 : 1; }

const Gpu& gpu_of(int device) { return k_gpus.at(static_cast<size_t>(device)); }

template <typename Value>
int give(Value* place, Value value) {
  *place = value;
  return 0;
}

int give_nvml_text(char* place, unsigned size, const std::string& text) {
  if (!g_nvml_is_ready) return k_nvml_uninitialized;
  if (text.size() >= size) return k_nvml_insufficient_size;
  std::snprintf(place, size, "%s", text.c_str());
  return 0;
}

}  // namespace

extern "C" {

int cuDriverGetVersion(int* version) { return mode() == "stub" ? 34 : give(version, 12080); }

int cuInit(unsigned flags) {
  if (flags != 0) return k_cuda_invalid_value;
  if (mode() == "hang") pause();
  if (mode() == "crash") raise(SIGSEGV);
  if (mode() == "803" || mode() == "999") return std::stoi(mode());
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  g_cuda_is_ready = visible == nullptr || std::string(visible) == "0";
  return g_cuda_is_ready ? 0 : 100;
}

int cuDeviceGetCount(int* count) { return g_cuda_is_ready ? give(count, usable_count()) : k_cuda_not_initialized; }
int cuDeviceGet(int* device, int index) { return give(device, usable_count() - 1 - index); }
int cuDeviceGetName(char* name, int size, int device) {
  std::snprintf(name, static_cast<size_t>(size), "%s", gpu_of(device).name);
  return 0;
}
int cuDeviceGetAttribute(int* value, int attribute, int device) {
  if (attribute != 75 && attribute != 76) return k_cuda_invalid_value;
  return give(value, attribute == 75 ? gpu_of(device).major : gpu_of(device).minor);
}
int cuDeviceGetPCIBusId(char* address, int size, int device) {
  std::snprintf(address, static_cast<size_t>(size), "%04X:%02X:00.0", gpu_of(device).domain, gpu_of(device).bus);
  return 0;
}

int nvmlInit_v2() {
  std::fputs("noise without a line end", stdout);
  std::fflush(stdout);
  g_nvml_is_ready = mode() != "no-nvml";
  return g_nvml_is_ready ? 0 : 9;
}
int nvmlShutdown() { return give(&g_nvml_is_ready, false); }
int nvmlSystemGetDriverVersion(char* text, unsigned size) { return give_nvml_text(text, size, "570.86.10"); }
int nvmlDeviceGetCount_v2(unsigned* count) {
  return g_nvml_is_ready ? give(count, mode() == "mixed" || mode() == "barred" ? 2U : 1U) : k_nvml_uninitialized;
}
int nvmlDeviceGetHandleByIndex_v2(unsigned index, const Gpu** gpu) {
  return static_cast<int>(index) < usable_count() ? give(gpu, &k_gpus.at(index)) : k_nvml_no_permission;
}
int nvmlDeviceGetName(const Gpu* gpu, char* name, unsigned size) { return give_nvml_text(name, size, gpu->name); }
int nvmlDeviceGetCudaComputeCapability(const Gpu* gpu, int* major, int* minor) {
  return give(major, gpu->major) + give(minor, gpu->minor);
}
int nvmlDeviceGetPciInfo_v3(const Gpu* gpu, PciInfo* pci) {
  pci->numbers = {gpu->domain, gpu->bus, 0, 0x220410de, 0};
  std::snprintf(pci->legacy_address.data(), pci->legacy_address.size(), "%04X:%02X:00.0", gpu->domain & 0xfffff,
                gpu->bus & 0xff);
  std::snprintf(pci->address.data(), pci->address.size(), "%08X:%02X:00.0", gpu->domain, gpu->bus);
  return 0;
}
}

// The value of a variable that chooses devices. Each variable gets it in turn.
#include "core/judge/selector.hpp"

#include <filesystem>
#include <fstream>

#include "core/answer/judge.hpp"
#include "core/probe/kfd.hpp"
#include "core/util/paths.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

// Whether the runtime refuses it.
bool check_selector(const Environment& environment, const char* libsycl, const char* release) {
  FactSet runtime;
  runtime.set_version(Fact::runtime_libsycl, libsycl, "");
  runtime.set_version(Fact::runtime_release, release, "");
  const DeviceSelector selector(environment, runtime);
  require_plain_text(selector.facts().text(Fact::selector_error), "a selector's error");
  for (const char* backend : {"level_zero", "opencl", "cuda", "hip"}) {
    for (const bool is_cpu : {false, true}) {
      require(!selector.admits(backend, is_cpu, 1) || selector.admits(backend, is_cpu, std::nullopt),
              "a device is not ruled out because its number is unknown");
    }
  }
  return selector.facts().knows(Fact::selector_error);
}

// A system in a scratch folder, with three AMD GPUs.
const std::string& amd_root() {
  static Machine owner({});
  static const std::string k_root = [] {
    std::string root = parent_path(owner.scratch_file("root"));
    require(!root.empty(), "a scratch folder can be made");
    std::filesystem::create_directories(root + "/dev/dri");
    for (const char* node : {"/dev/kfd", "/dev/dri/renderD0"}) std::ofstream(root + node).put('\n');
    for (const char* number : {"1", "2", "3"}) {
      const std::string folder = root + "/sys/devices/virtual/kfd/kfd/topology/nodes/" + number;
      std::filesystem::create_directories(folder);
      std::ofstream(folder + "/properties") << "simd_count 4 gfx_target_version 90010 unique_id " << number;
    }
    return root;
  }();
  return k_root;
}

void check_amd_filters(const std::string& value) {
  Machine machine({{"SYCLCHECK_SYSROOT", amd_root()}});
  const Environment environment{
      {"ROCR_VISIBLE_DEVICES", value}, {"HIP_VISIBLE_DEVICES", value}, {"HSA_OVERRIDE_GFX_VERSION", value}};
  const auto devices = probe_kfd(machine, environment).runtime.devices;
  require(devices.size() == 3, "a hidden GPU is still found");
  for (const auto& device : devices)
    require(device.is(Fact::device_visible) != device.knows(Fact::device_hidden_by), "what hides a GPU is named");
}

}  // namespace

void try_selector(std::string_view input) {
  // A variable ends at a NUL.
  const std::string value(input.substr(0, input.find('\0')));
  const Environment environment{{"ONEAPI_DEVICE_SELECTOR", value}};
  const bool always_refused = check_selector(environment, "", "");
  for (const auto& [libsycl, release] : {std::pair("7", "2024.0"), {"7", "2024.2"}, {"8", "2025.1"}, {"8", "2025.3"}}) {
    const bool refused = check_selector(environment, libsycl, release);
    require(refused || !always_refused, "an unknown release refuses only what every release does");
  }
  check_selector({{"SYCL_DEVICE_FILTER", value}}, "6", "2023.2");
  if (input.size() % 4 == 1) check_amd_filters(value);
  if (input.size() % 7 != 0) return;
  Inventory machine = sample_machine();
  machine.environment = {{"ONEAPI_DEVICE_SELECTOR", value}, {"CUDA_VISIBLE_DEVICES", value}};
  World world{built_in_knowledge(), machine};
  world.need = Need::gpu;
  require_rendering(judge(world, {job_of("icpx -fsycl a.cpp")}), machine, input.size());
}

Strings selector_seeds() {
  return {"cuda:10",
          "level_zero:gpu",
          "opencl:cpu,0;hip:*;!*:fpga",
          "level_zero:0.1.*,*.*",
          "!opencl:*",
          "gpu",
          "opencl:cpu:0,cuda",
          "2,0,1",
          "GPU-0000000000000002,0000",
          "9.0.0",
          ""};
}

}  // namespace syclcheck::fuzz

#include "core/judge/devices.hpp"

#include <fmt/format.h>

#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

struct Fit {
  Truth loads = Truth::no;
  bool native = false;
};

// A cubin runs on its own major version, from its minor on. PTX runs on anything newer. The suffix `a` ties either to
// one GPU, and `f` ties PTX to the major version too.
Fit fit_nvidia(const FactSet& configuration, const FactSet& device) {
  const std::string arch = configuration.text(Fact::arch_name);
  const std::string digits = capture(arch, R"(^sm_(\d{2,3})[af]?$)");
  const Version have = device.version(Fact::device_capability).low;
  if (digits.empty() || have.empty()) return {Truth::unknown};
  const auto wanted = static_cast<unsigned>(std::stoi(digits));
  const unsigned actual = have[0] * 10 + have[1];
  const bool same_family = arch.ends_with('a') ? actual == wanted : actual / 10 == wanted / 10 && actual >= wanted;
  if (same_family && configuration.is(Fact::image_has_cubin)) return {Truth::yes, true};
  const bool forward = arch.ends_with('a') || arch.ends_with('f') ? same_family : actual >= wanted;
  return {both(truth(forward), configuration.flag(Fact::image_has_ptx))};
}

// gfx90a for HSA_OVERRIDE_GFX_VERSION=9.0.10; empty if that is not set to three numbers.
std::string overriding_arch(const FactSet& configuration) {
  for (const auto& setting : configuration.list(Fact::command_variables)) {
    const auto version = Version::parse(capture(setting, R"(\AHSA_OVERRIDE_GFX_VERSION=(\d+\.\d+\.\d+)\z)"));
    if (version) return fmt::format("gfx{}{:x}{:x}", (*version)[0], (*version)[1], (*version)[2]);
  }
  return {};
}

Fit fit_amd(const FactSet& configuration, const FactSet& device) {
  const std::string posed = overriding_arch(configuration);
  const std::string actual = posed.empty() ? loaded_arch(device) : posed;
  if (!configuration.knows(Fact::arch_processor) || actual.empty()) return {Truth::unknown};
  return {truth(configuration.text(Fact::arch_processor) == actual.substr(0, actual.find(':'))), true};
}

// Some Intel GPUs load each other's code, so only another generation is sure not to.
Fit fit_intel(const FactSet& configuration, const FactSet& device) {
  const std::string arch = configuration.text(Fact::arch_name);
  std::string_view name = arch;
  consume(name, "intel_gpu_");
  if (arch.empty()) return {Truth::unknown};
  if (arch == device.text(Fact::device_arch) ||
      has(device.list(Fact::device_ocloc_names), replace_all(name, "_", "-"))) {
    return {Truth::yes, true};
  }
  const Version built_for = configuration.version(Fact::arch_ip).low;
  const Version actual = device.version(Fact::device_ip).low;
  if (built_for.empty() || actual.empty()) return {Truth::unknown};
  return {built_for[0] == actual[0] && built_for[1] / 10 == actual[1] / 10 ? Truth::unknown : Truth::no, true};
}

Fit fit(const FactSet& configuration, const FactSet& device) {
  const std::string kind = configuration.text(Fact::target_kind);
  const std::string vendor = device.text(Fact::device_vendor);
  // Every AdaptiveCpp program has the OpenMP backend too.
  if (vendor == "cpu" && configuration.text(Fact::compiler_family) == "acpp") return {Truth::yes, true};
  if (kind == "invalid") return {Truth::unknown};
  if (!serves(kind, vendor)) return {Truth::no};
  // Only Intel's OpenCL drivers are known to run what DPC++ makes.
  if (device.knows(Fact::device_platform) && !device.text(Fact::device_platform).starts_with("Intel")) {
    return {kind == "spirv" || kind == "generic" ? Truth::unknown : Truth::no};
  }
  if (kind == "nvptx") return fit_nvidia(configuration, device);
  if (kind == "amdgcn") return fit_amd(configuration, device);
  if (kind == "intel-gpu") return fit_intel(configuration, device);
  return {Truth::yes, !one_of(kind, {"spirv", "generic"})};
}

}  // namespace

std::vector<FactSet> devices_of(const World& world) {
  std::vector<FactSet> devices =
      world.assumed.devices.empty() ? world.inventory.runtime.devices : world.assumed.devices;
  std::map<std::string, size_t> counts;
  for (const auto& device : devices) ++counts[device.text(Fact::device_vendor)];
  for (auto& device : devices) {
    device.set_version(Fact::device_count, std::to_string(counts[device.text(Fact::device_vendor)]),
                       device.origin(Fact::device_vendor));
    const std::string digits = capture(device.text(Fact::device_arch), R"(^sm_(\d{2,3}))");
    if (!digits.empty()) {
      device.set_version(Fact::device_capability, digits.substr(0, digits.size() - 1) + "." + digits.back(),
                         device.origin(Fact::device_arch));
    }
    for (const Fact fact : {Fact::device_listed, Fact::device_visible}) {
      if (!device.knows(fact)) device.set(fact, true, device.origin(Fact::device_vendor));
    }
    world.knowledge.complete(device);
  }
  return devices;
}

FactSet drivers_of(const World& world) {
  FactSet drivers = world.inventory.runtime.drivers;
  const FactSet& assumed = world.assumed.drivers;
  if (assumed.knows(Fact::nvidia_driver)) {
    drivers.erase_group("nvidia.");
    drivers.set(Fact::nvidia_present, true, assumed.origin(Fact::nvidia_driver));
    drivers.set(Fact::nvidia_error, "0", assumed.origin(Fact::nvidia_driver));
  } else if (!world.assumed.devices.empty() && !drivers.is(Fact::nvidia_present)) {
    // A device that is only assumed says nothing about the driver that comes with it.
    drivers.erase_group("nvidia.");
  }
  if (assumed.knows(Fact::intel_driver) || assumed.knows(Fact::intel_build)) drivers.erase_group("intel.");
  drivers.override_with(assumed);
  world.knowledge.complete(drivers);
  // A driver compiles the PTX that its own release's ptxas does.
  if (drivers.knows(Fact::nvidia_cuda)) {
    drivers.copy(Fact::nvidia_max_ptx,
                 world.knowledge.table("ptxas-releases").look_up(drivers.version(Fact::nvidia_cuda)),
                 Fact::ptxas_max_ptx);
  }
  return drivers;
}

std::string loaded_arch(const FactSet& device) {
  return device.text(device.knows(Fact::device_runs_as) ? Fact::device_runs_as : Fact::device_arch);
}

bool serves(std::string_view kind, std::string_view vendor) {
  if (kind == "generic") return true;
  if (kind == "spirv") return one_of(vendor, {"intel", "cpu", "other"});
  if (vendor == "cpu") return one_of(kind, {"intel-cpu", "native-cpu", "omp"});
  return (kind == "nvptx" && vendor == "nvidia") || (kind == "amdgcn" && vendor == "amd") ||
         (kind == "intel-gpu" && vendor == "intel");
}

bool is_served(const std::vector<FactSet>& configurations, const FactSet& device) {
  return std::ranges::any_of(configurations, [&](const FactSet& facts) {
    return serves(facts.text(Fact::target_kind), device.text(Fact::device_vendor));
  });
}

FactSet pair_with_device(const std::vector<FactSet>& configurations, const FactSet& device) {
  const auto rank = [&](const FactSet& configuration) {
    const Fit found = fit(configuration, device);
    return std::tuple(found.loads, found.native && found.loads == Truth::yes,
                      serves(configuration.text(Fact::target_kind), device.text(Fact::device_vendor)));
  };
  FactSet facts = *std::ranges::max_element(configurations, {}, rank);
  const Fit found = fit(facts, device);
  facts.override_with(device);
  if (device.text(Fact::device_vendor) == "amd")
    facts.set_text(Fact::device_runs_as, overriding_arch(facts), "HSA_OVERRIDE_GFX_VERSION");
  facts.set(Fact::device_present, true, device.origin(Fact::device_vendor));
  if (found.loads != Truth::unknown)
    facts.set(Fact::image_fits, found.loads == Truth::yes, "the command and the device");
  if (found.loads == Truth::yes) facts.set(Fact::image_is_native, found.native, "the command and the device");
  return facts;
}

std::optional<Fact> driver_fact(const FactSet& device) {
  const std::string vendor = device.text(Fact::device_vendor);
  if (vendor == "nvidia") return Fact::nvidia_cuda;
  if (vendor == "intel") return Fact::intel_build;
  return vendor == "amd" ? std::optional(Fact::rocm_version) : std::nullopt;
}

}  // namespace syclcheck

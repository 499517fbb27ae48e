#include "core/probe/kfd.hpp"

#include <fmt/format.h>

#include "core/probe/gpus.hpp"
#include "core/util/pattern.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

using Properties = std::map<std::string, std::uint64_t>;

struct Node {
  FactSet facts;
  std::uint64_t unique_id;
};

// 9, 0 and 10 are gfx90a.
std::string arch_name(std::uint64_t major, std::uint64_t minor, std::uint64_t step) {
  return fmt::format("gfx{}{}{:x}", major, minor, step);
}

Node describe_node(Machine& machine, Properties properties, const std::string& origin) {
  const std::uint64_t version = properties["gfx_target_version"];
  const std::uint64_t location = properties["location_id"];
  const std::string address =
      fmt::format("{:04x}:{:02x}:{:02x}.{:x}", properties["domain"], location >> 8, location >> 3 & 31, location & 7);
  FactSet device;
  device.set(Fact::device_vendor, "amd", origin);
  if (version != 0)
    device.set(Fact::device_arch, arch_name(version / 10000 % 100, version / 100 % 100, version % 100), origin);
  device.set(Fact::device_pci_address, address, origin);
  device.set(Fact::device_in_kfd, true, origin);
  check_nodes(machine, {"/dev/kfd", "/dev/dri/renderD" + std::to_string(properties["drm_render_minor"])}, device);
  device.set(Fact::device_listed, device.text(Fact::device_node_state) == "open", origin);
  device.set(Fact::device_visible, true, origin);
  return {device, properties["unique_id"]};
}

// A list of indices or GPU-<id>, which ends at the first entry that names no further device.
void apply_filter(const std::string& name, const std::string& value, std::vector<Node*>& visible) {
  std::vector<Node*> chosen;
  for (const auto& entry : split(lower(value), ",")) {
    size_t index = matches(entry, R"(\A\d{1,4}\z)") ? std::stoul(entry) : visible.size();
    for (size_t i = 0; i < visible.size() && entry.starts_with("gpu-") && entry.size() > 4; ++i) {
      if (fmt::format("gpu-{:016x}", visible[i]->unique_id).starts_with(entry)) index = i;
    }
    if (index >= visible.size() || has(chosen, visible[index])) break;
    chosen.push_back(visible[index]);
  }
  for (Node* node : visible) {
    if (has(chosen, node)) continue;
    node->facts.set(Fact::device_visible, false, name);
    node->facts.set(Fact::device_hidden_by, name + "=" + quote_word(value), name);
  }
  visible = chosen;
}

void apply_variables(const Environment& environment, std::vector<Node>& nodes) {
  std::vector<Node*> visible;
  for (auto& node : nodes) {
    if (node.facts.is(Fact::device_listed)) visible.push_back(&node);
  }
  if (environment.contains("ROCR_VISIBLE_DEVICES"))
    apply_filter("ROCR_VISIBLE_DEVICES", variable(environment, "ROCR_VISIBLE_DEVICES"), visible);
  // What HIP makes of an empty list is not documented, so that hides nothing here.
  for (const char* name : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (variable(environment, name).empty()) continue;
    apply_filter(name, variable(environment, name), visible);
    break;
  }
  const std::string posed = variable(environment, "HSA_OVERRIDE_GFX_VERSION");
  if (!matches(posed, R"(\A\d{1,2}\.\d{1,3}\.\d{1,3}\z)")) return;
  const Version version = Version::parse(posed).value_or(Version());
  for (Node* node : visible)
    node->facts.set(Fact::device_runs_as, arch_name(version[0], version[1], version[2]), "HSA_OVERRIDE_GFX_VERSION");
}

}  // namespace

DriverReport probe_kfd(Machine& machine, const Environment& environment) {
  const std::string folder = machine.system_path("/sys/devices/virtual/kfd/kfd/topology/nodes");
  Strings numbers = machine.list(folder);
  std::ranges::sort(numbers, {}, [](const std::string& number) { return std::pair(number.size(), number); });
  std::vector<Node> nodes;
  for (const auto& number : numbers) {
    const std::string path = folder + "/" + number + "/properties";
    const Strings words = split(machine.watch(path, Aspect::content), " \n");
    Properties properties;
    for (size_t i = 0; i + 1 < words.size(); i += 2)
      properties[words[i]] = std::strtoull(words[i + 1].c_str(), nullptr, 10);
    // The others are CPUs, or GPUs that a control group withholds.
    if (properties["simd_count"] > 0) nodes.push_back(describe_node(machine, properties, path));
  }
  apply_variables(environment, nodes);
  DriverReport report{{}, {"kfd", nodes.empty() ? Outcome::absent : Outcome::found, folder, ""}};
  for (auto& node : nodes) report.runtime.devices.push_back(std::move(node.facts));
  return report;
}

}  // namespace syclcheck

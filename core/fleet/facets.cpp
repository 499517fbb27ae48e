#include "core/fleet/facets.hpp"

#include "core/render/ladder.hpp"

namespace syclcheck {
namespace {

std::string titled(const char* title, const FactSet& facts, std::initializer_list<Fact> versions) {
  const auto* known = std::ranges::find_if(versions, [&](Fact fact) { return facts.knows(fact); });
  return known == versions.end() ? "" : title + facts.text(*known);
}

}  // namespace

std::string nvidia_driver_label(const FactSet& drivers) {
  return titled("NVIDIA ", drivers, {Fact::nvidia_driver, Fact::nvidia_library_version, Fact::nvidia_module});
}

std::string intel_driver_label(const FactSet& drivers) {
  return titled("Intel ", drivers, {Fact::intel_driver, Fact::intel_build});
}

std::string system_label(const FactSet& system) {
  return std::string(trim(system.text(Fact::os_name) + " " + system.text(Fact::os_version)));
}

Facets facets_of(const Inventory& inventory) {
  const FactSet& drivers = inventory.runtime.drivers;
  Facets facets{
      {"compilers", {}},
      {"toolkits", {}},
      {"devices", {}},
      {"drivers", {nvidia_driver_label(drivers), intel_driver_label(drivers)}},
      {"system", {system_label(inventory.system), titled("Linux ", inventory.system, {Fact::system_kernel})}}};
  for (const FactSet* compiler : distinct_compilers(inventory))
    facets["compilers"].push_back(compiler_label(*compiler));
  for (const auto* toolkits : {&inventory.cuda, &inventory.rocm})
    std::ranges::transform(*toolkits, std::back_inserter(facets["toolkits"]), toolkit_label);
  for (FactSet device : inventory.runtime.devices) {
    // Equal hosts must get equal words, wherever their cards sit.
    device.erase(Fact::device_pci_address);
    facets["devices"].push_back(device_label(device));
  }
  for (auto& [name, labels] : facets) {
    std::erase(labels, "");
    std::ranges::sort(labels);
    labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  }
  return facets;
}

Strings facets_only_in(const Facets& a, const Facets& b) {
  Strings only;
  for (const auto& [name, labels] : a) {
    const auto other = b.find(name);
    const Strings none;
    std::ranges::set_difference(labels, other == b.end() ? none : other->second, std::back_inserter(only));
  }
  return only;
}

}  // namespace syclcheck

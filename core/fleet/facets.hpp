#pragma once

#include "core/facts/inventory.hpp"

// A machine's parts in the few words by which a fleet is listed and searched. Each is empty where the part is not
// there.
namespace syclcheck {

std::string nvidia_driver_label(const FactSet& drivers);
std::string intel_driver_label(const FactSet& drivers);
std::string system_label(const FactSet& system);

// By "compilers", "toolkits", "drivers", "devices" and "system", each sorted.
using Facets = std::map<std::string, Strings>;
Facets facets_of(const Inventory& inventory);

// What `a` has and `b` lacks.
Strings facets_only_in(const Facets& a, const Facets& b);

}  // namespace syclcheck

#pragma once

#include "core/judge/world.hpp"

namespace syclcheck {

// The assumed devices if there are any, else the inventory's, each with what the tables know of it.
std::vector<FactSet> devices_of(const World& world);
FactSet drivers_of(const World& world);

// The architecture whose code the device loads: its own, unless it poses as another.
std::string loaded_arch(const FactSet& device);

// Whether code of this target.kind is meant for this device.vendor.
bool serves(std::string_view kind, std::string_view vendor);
bool is_served(const std::vector<FactSet>& configurations, const FactSet& device);

// The configuration whose code the device would load, or failing that the nearest, with the device's facts and image.*.
FactSet pair_with_device(const std::vector<FactSet>& configurations, const FactSet& device);

// The fact that says which driver a device has; nothing if it needs none.
std::optional<Fact> driver_fact(const FactSet& device);

}  // namespace syclcheck

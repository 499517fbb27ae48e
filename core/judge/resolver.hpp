#pragma once

#include "core/judge/world.hpp"

namespace syclcheck {

// A command's configurations: one for each target and architecture.
struct Resolution {
  Strings summary;     // The program and the flags that matter.
  std::string source;  // Its first source, as written.
  Environment environment;
  std::vector<FactSet> configurations;
};

// Works out what this command would really use. It reads nothing but its arguments.
Resolution resolve(const World& world, const Command& command, const Substitute& substitute);

// The facts of the system and of the project, assumed over probed.
FactSet system_of(const World& world);

// "nvptx sm_80" or "spirv": the device code of one configuration.
std::string image_name(const FactSet& configuration);

}  // namespace syclcheck

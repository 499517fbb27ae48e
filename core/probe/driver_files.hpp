#pragma once

#include "core/probe/loader.hpp"

// What the files of a user-mode driver say of why it offers no device. `process` is the one that would load them.
namespace syclcheck {

void explain_level_zero(Machine& machine, const Loader& process, const std::string& loader, FactSet& drivers);
void find_hip_runtime(Machine& machine, const Loader& process, FactSet& drivers);

// The newest version with this prefix, such as GLIBCXX_, among `names`; empty if there is none.
Version newest_version(const Strings& names, std::string_view prefix);

}  // namespace syclcheck

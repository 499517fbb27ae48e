#pragma once

#include "core/judge/world.hpp"

// What can be installed, from the table packages.
namespace syclcheck {

// The preferred one first; none if the table has no such part.
Strings releases_of(const Knowledge& knowledge, const std::string& part);
std::string title_of(const Knowledge& knowledge, const std::string& part);

// A sentence that says what to install, and how on this system. `release` is the one for the command, and `range` all
// that would do; both are empty for a part without releases.
std::string installation(const World& world, const std::string& part, const std::string& release,
                         const std::string& range);

}  // namespace syclcheck

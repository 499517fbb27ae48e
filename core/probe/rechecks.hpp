#pragma once

#include <vector>

#include "core/probe/dependencies.hpp"

namespace syclcheck {

// One look at the machine. Either it is needed itself, or it is the identity of a folder and vouches for what is known
// of some names in it. If such a folder has changed, those names are looked at one by one.
struct Recheck {
  std::string subject;
  std::string state;
  Dependencies vouched_for = {};
};

// Fewer looks that pass only while all the dependencies hold.
std::vector<Recheck> plan_rechecks(const Dependencies& dependencies);

}  // namespace syclcheck

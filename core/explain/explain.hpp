#pragma once

#include "core/explain/reading.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// The root cause first. Like the judge, it touches nothing but its arguments.
Verdict explain(const World& world, const LogReading& reading);

}  // namespace syclcheck

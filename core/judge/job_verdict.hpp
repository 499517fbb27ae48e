#pragma once

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// The verdict on one job, with one configuration in it. Its fixes name nothing that is installed.
Verdict judge_job(const World& world, const Job& job, const Substitute& substitute = {});

}  // namespace syclcheck

#pragma once

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// Whether another CUDA toolkit or GCC might cure the finding.
bool seeks_advice(const Knowledge& knowledge, const Finding& finding);

// Where an installed CUDA toolkit or GCC, or both, would cure a finding of the job, adds that to its fix.
void add_advice(const World& world, const Job& job, Verdict& verdict);

}  // namespace syclcheck

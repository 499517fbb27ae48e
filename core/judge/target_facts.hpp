#pragma once

#include "core/command/target.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// The planned targets, corrected by those that the dry run showed: a wrapper may add some, and it knows the defaults.
std::vector<Target> reconcile_targets(std::vector<Target> planned, const FactSet& dry_run);

// The architectures that "all", "all-major" or "native" stand for under `facts`; for any other, just that one.
std::vector<Target> expand_target(const World& world, const Target& target, const FactSet& facts);

// Adds the facts target.*, arch.* and image.*. Those of the compiler, the toolkit and the dry run are in `facts`.
void add_target_facts(const World& world, const Target& target, FactSet& facts);

// What is known of an Intel GPU, by its name for DPC++ (intel_gpu_acm_g10) or for ocloc (acm-g10).
FactSet intel_gpu_row(const Knowledge& knowledge, const std::string& arch);

}  // namespace syclcheck

#pragma once

#include "core/command/command.hpp"
#include "core/facts/fact_set.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

// Adds the prefixes of the user's conda environments, of those beside the commands' compilers or else PATH's, and of
// the toolchains of Spack and of environment modules, and sets system.modules. Module files are read, never run.
void add_managed_prefixes(Machine& machine, const std::vector<Command>& commands, Strings& prefixes, FactSet& system);

}  // namespace syclcheck

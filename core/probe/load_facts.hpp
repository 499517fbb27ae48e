#pragma once

#include "core/facts/program.hpp"
#include "core/probe/loader.hpp"

namespace syclcheck {

// Adds `libraries`, and what the file and the libraries that it brings need of any machine: program.glibc and the like.
void add_needs(const Loader& process, const Loader& bundle, Program& program);

// Adds the facts load.* for this machine.
void add_load_faults(Machine& machine, const Loader& process, const Loader::Outcome& start, Program& program);

}  // namespace syclcheck

#pragma once

#include "core/command/command.hpp"
#include "core/probe/cache.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

struct ProbeRequest {
  std::vector<Command> commands;
  // Looks for every compiler, toolkit and driver, not only for what the commands need.
  bool survey = false;
  // Looks for every toolkit and driver, so that other commands of the same compilers can be judged too.
  bool every_toolkit = false;
  bool drivers = true;
  bool cpus = false;            // Also asks OpenCL for CPUs, as a survey does.
  bool demands_device = false;  // A survey then starts CUDA even where all looks well.
  bool managed = false;         // Also looks into what conda, Spack and environment modules have installed.
  bool neighbours = true;       // Also looks for toolkits and GCCs in the conda environments beside a compiler's.
  // Adds what only another machine would ask: which runtimes and libstdc++ a program finds here.
  bool for_snapshot = false;
  Strings search;
  // The NVIDIA architectures to try on each compiler. That takes several runs of it, so it is for snapshots.
  Strings archs_to_try;
};

// Runs the probes side by side. What could not be learnt is unknown, and `probes` says why. It throws only InputError,
// for a command past a limit.
Inventory probe(Machine& machine, const ProbeRequest& request);

// Adds the CUDA toolkits and GCCs of the conda environments beside its compilers', and says whether any was new.
bool add_neighbours(Machine& machine, Inventory& inventory);

// Equal for requests that have the same answer, such as commands that differ only in their files.
std::string question_of(const ProbeRequest& request);

// The same through the cache.
Inventory probe(Machine& machine, const ProbeRequest& request, const Cache& cache);

}  // namespace syclcheck

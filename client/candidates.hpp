#pragma once

#include "client/invocation.hpp"
#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"
#include "core/probe/cache.hpp"
#include "core/probe/machine.hpp"

// What the subcommands that try commands of their own share.
namespace syclcheck {

// Asks a command's compiler about those very flags, and judges the command with its answer in each of the worlds. Empty
// where nothing may be probed. It keeps references to all its arguments.
std::function<Verdict(const Command&)> confirmer(const Invocation& invocation, const std::vector<World>& worlds,
                                                 Machine& machine, const Cache* cache);

// Builds and runs the kernels of `verify`, with progress on standard error. `configurations` are the command's. Throws
// InputError if it makes no device code.
std::vector<Trial> try_kernels(const Invocation& invocation, const Command& command,
                               const std::vector<FactSet>& configurations, Machine& machine);

}  // namespace syclcheck

#pragma once

#include "core/command/target.hpp"
#include "core/judge/world.hpp"

// Which of the inventory's compilers, GCC installations and toolkits a command gets. What its dry run said comes
// before our own account of the compilers' search, and what is assumed or substituted before both.
namespace syclcheck {

FactSet select_compiler(const World& world, const Command& command);

// What a selection is made from.
struct Selection {
  const World& world;
  const Substitute& substitute;
  const FactSet& compiler;
  const Options& options;
  const Environment& environment;
  const FactSet& dry_run;
};

// The facts gcc.*, stdlib.*, glibc.* and host.*.
FactSet select_host(const Selection& selection);
// The facts cuda.* and ptxas.*.
FactSet select_cuda(const Selection& selection);
FactSet select_rocm(const Selection& selection);

// The toolkit is not the one that the dry run saw, so what that said of toolkits does not hold.
bool replaces_toolkit(const World& world, const Substitute& substitute);

// The facts of `source` whose names begin with any of `groups`.
FactSet facts_in(const FactSet& source, std::initializer_list<std::string_view> groups);

}  // namespace syclcheck

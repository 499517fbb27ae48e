#pragma once

#include "core/probe/machine.hpp"

// Where to look, when no command says what to look at.
namespace syclcheck {

// The compiler names that a survey looks for on PATH.
Strings usual_compiler_names();

// Each search folder and its direct subfolders.
Strings expand_search(Machine& machine, const Strings& folders);

// The conda environment that holds `program`, if one does.
Strings own_environment(Machine& machine, const std::string& program);

// That one, and those of the same owner beside it.
Strings sibling_environments(Machine& machine, const std::string& program);

// The vendors' installations that are there, whether or not they are on PATH.
Strings usual_compiler_prefixes(Machine& machine);

// The compilers on PATH, by name, then those in the usual places and under `prefixes`, by path.
Strings find_compilers(Machine& machine, const Strings& prefixes);

// The first name of each compiler among `programs`.
Strings without_aliases(Machine& machine, const Strings& programs);

}  // namespace syclcheck

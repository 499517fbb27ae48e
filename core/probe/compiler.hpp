#pragma once

#include "core/command/options.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

// What one compiler said of itself and of one command.
struct CompilerReport {
  FactSet compiler;
  FactSet dry_run;  // Empty if there was none.
  std::string dry_run_key;
  ProbeRecord record;
  bool broke_down = false;  // It did not run to its end.
};

// The program that `name` runs under this environment, behind ccache's links; empty if there is none.
std::string locate_compiler(Machine& machine, const std::string& name, const Environment& environment);

// Identifies the command's compiler by its behaviour, and asks it what it would do. It is handed only flags that are
// known to be harmless, and an empty file that it does not compile.
CompilerReport probe_compiler(Machine& machine, const Command& command);

// Which of `candidates` a clang or DPC++ accepts as NVIDIA architectures; nothing if it cannot be asked.
std::optional<Strings> ask_cuda_archs(Machine& machine, const FactSet& compiler, Strings candidates);

}  // namespace syclcheck

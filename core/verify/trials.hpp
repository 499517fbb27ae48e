#pragma once

#include "core/command/command.hpp"
#include "core/judge/verdict.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

struct TrialPlan {
  Command command;
  std::string family;
  std::string language;  // A value of command.language.
  Strings kinds;         // The values of target.kind.
  std::string cuda_root;
  Strings launcher;  // Stands before each program.
  bool build_only = false;
  std::chrono::milliseconds deadline;  // Of one build or run.
};

// Builds the kernels with the command's compiler and flags, and runs them. No file is left. `progress` gets a line as
// each step ends, one call at a time. Throws InputError if there is no room to build in, or no such launcher.
std::vector<Trial> run_trials(Machine& machine, const TrialPlan& plan,
                              const std::function<void(const std::string&)>& progress);

// The facts validation.* that the trials amount to, failures included.
FactSet summarise_trials(const std::vector<Trial>& trials);

}  // namespace syclcheck

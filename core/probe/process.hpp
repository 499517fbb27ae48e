#pragma once

#include <chrono>
#include <csignal>

#include "core/facts/inventory.hpp"

namespace syclcheck {

inline constexpr size_t k_largest_process_output = size_t{8} << 20;

struct ProcessResult {
  // `found` means that the program ran to its end, whatever its exit status.
  Outcome outcome = Outcome::failed;
  int exit_status = -1;
  std::string output;   // Standard output and error together.
  std::string problem;  // Why the outcome is not `found`.
};

// Runs argv[0], an absolute path, in a process group of its own. That group is killed when it returns, and what has
// left the group as StrayCatcher says. One that fails for lack of room in its TMPDIR has not run to its end.
ProcessResult run_process(const Strings& argv, const Environment& environment, std::chrono::milliseconds deadline);

// Ends every run_process(), now and from now on: for a program that is stopping.
void interrupt_processes();
bool processes_are_interrupted();

// While one lives, SIGINT, SIGQUIT, SIGTERM, SIGHUP and SIGPIPE end every run_process() at once. The signal is
// delivered when the scope ends, after the objects made inside it have cleaned up.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  std::map<int, struct sigaction> m_previous;
};

}  // namespace syclcheck

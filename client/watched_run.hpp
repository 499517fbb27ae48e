#pragma once

#include "core/explain/scanner.hpp"

namespace syclcheck {

// Runs a command with our standard input, passes on all that it writes, and shows that to the scanner too. Returns its
// status as waitpid() gives it; that of a shell if it cannot be started. Throws InputError if it succeeds and its
// output cannot be written.
int run_watched(const Strings& argv, LogScanner& scanner);

// The exit status that goes with such a status. If a signal ended the command, it ends this program too.
int end_like(int wait_status);

}  // namespace syclcheck

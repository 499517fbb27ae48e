#include "core/util/inheritance.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace syclcheck {

void repair_inheritance() {
  // The next file would get that number, and what is printed. Opened the wrong way round, it fails as a closed one.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // While it is ignored, the status of a child is lost.
  std::signal(SIGCHLD, SIG_DFL);
  // The write fails as on a full disk. Unlike SIG_IGN, a handler is not passed on to children.
  std::signal(SIGXFSZ, [](int /*number*/) {});
}

}  // namespace syclcheck

#include "core/probe/strays.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <mutex>
#include <thread>

namespace syclcheck {
namespace {

std::mutex g_catchers_mutex;
size_t g_catchers = 0;
bool g_adopts = false;

// Reaps the children that have ended, and says whether any is left.
bool has_living_children() {
  pid_t reaped = 1;
  while (reaped > 0) reaped = waitpid(-1, nullptr, WNOHANG);
  return reaped == 0;
}

// The id of a child cannot be reused until we reap it.
void kill_children() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end; entry.increment(error)) {
    const auto pid = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    siginfo_t info{};
    if (pid > 0 && waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) == 0) kill(pid, SIGKILL);
  }
}

}  // namespace

StrayCatcher::StrayCatcher() {
  const std::lock_guard lock(g_catchers_mutex);
  if (g_catchers++ == 0) g_adopts = !has_living_children() && getpid() != 1 && prctl(PR_SET_CHILD_SUBREAPER, 1UL) == 0;
}

// Each round's dead leave us their own children. One that is stuck inside a driver never dies.
StrayCatcher::~StrayCatcher() {
  const std::lock_guard lock(g_catchers_mutex);
  if (--g_catchers > 0) return;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  while (has_living_children() && g_adopts && std::chrono::steady_clock::now() < end) {
    kill_children();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0UL);
}

}  // namespace syclcheck

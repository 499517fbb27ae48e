#include "core/probe/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <system_error>
#include <thread>

#include "core/probe/strays.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/folders.hpp"

namespace syclcheck {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> g_interrupt{0};

std::vector<char*> pointers(Strings& strings) {
  std::vector<char*> result;
  for (auto& text : strings) result.push_back(text.data());
  result.push_back(nullptr);
  return result;
}

// Returns 0 or an errno value.
int spawn(pid_t& pid, Strings argv, const Environment& environment, int output) {
  Strings assignments;
  for (const auto& [name, value] : environment) assignments.push_back(name + "=" + value);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const int error =
      posix_spawn(&pid, argv[0].c_str(), &actions, &attributes, pointers(argv).data(), pointers(assignments).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Does not reap the child, so that its id, which is also its group's, cannot be reused before the group is killed.
bool has_exited(pid_t pid) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Waits up to `wait_ms` for output. Returns the bytes read: 0 at the end of the output, -1 if nothing came.
ssize_t read_some(int input, int wait_ms, std::string& output) {
  pollfd request{input, POLLIN, 0};
  if (poll(&request, 1, wait_ms) <= 0) return -1;
  std::array<char, 65536> block;  // NOLINT(*-member-init): read() fills it.
  const ssize_t count = read(input, block.data(), block.size());
  if (count > 0) output.append(block.data(), static_cast<size_t>(count));
  return count;
}

// Collects output until the child exits, even if something that it started keeps the pipe open.
void collect(pid_t pid, int input, std::chrono::milliseconds deadline, ProcessResult& result) {
  constexpr int k_slice_ms = 20;
  const auto end = Clock::now() + deadline;
  auto pause = std::chrono::microseconds(50);
  while (g_interrupt == 0 && result.output.size() <= k_largest_process_output) {
    // A child that has ended is never late: it was we who were stopped, as by Ctrl-Z.
    const bool is_late = Clock::now() >= end;
    const bool exited = has_exited(pid);
    if (exited) kill(-pid, SIGKILL);
    if (is_late && !exited) break;
    const ssize_t count = read_some(input, exited ? 0 : k_slice_ms, result.output);
    if (exited && count <= 0) {
      result.outcome = Outcome::found;
      return;
    }
    // ptxas writes its help a few bytes at a time, and to wake for each would cost more than it does.
    if (!exited && count > 0 && count < 512) std::this_thread::sleep_for(std::chrono::microseconds(300));
    if (count == 0) {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 5 / 4, std::chrono::milliseconds(k_slice_ms));
    }
  }
  if (g_interrupt != 0) {
    result.problem = "was interrupted";
  } else if (result.output.size() > k_largest_process_output) {
    result.problem = "printed more than 8 MiB";
  } else {
    result.outcome = Outcome::timed_out;
    result.problem = "did not answer within " + std::to_string(deadline.count()) + " ms";
  }
}

// A process stuck inside a driver ignores even SIGKILL, so this gives up rather than hang with it.
template <typename Condition>
void wait_briefly_until(const Condition& holds) {
  const auto end = Clock::now() + std::chrono::milliseconds(500);
  while (!holds() && Clock::now() < end) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

// Ends the child and its group, and returns the child's status. A launcher gets the time to cancel its job.
std::optional<int> end_group(pid_t pid) {
  if (!has_exited(pid)) {
    kill(-pid, SIGTERM);
    kill(-pid, SIGCONT);
    wait_briefly_until([&] { return has_exited(pid); });
  }
  kill(-pid, SIGKILL);
  std::optional<int> own_status;
  wait_briefly_until([&] {
    for (int status = 0;;) {
      const pid_t reaped = waitpid(-pid, &status, WNOHANG);
      if (reaped <= 0) return reaped < 0;
      if (reaped == pid) own_status = status;
    }
  });
  return own_status;
}

// Compilers take a disk that they cannot write to for a fault of the command.
void read_status(int status, const Environment& environment, ProcessResult& result) {
  if (WIFEXITED(status)) result.exit_status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) {
    result.problem = "crashed with signal " + std::to_string(WTERMSIG(status));
  } else if (result.exit_status != 0) {
    const std::string named = variable(environment, "TMPDIR");
    if (const std::string lack = lack_of_room(named.empty() ? "/tmp" : named, result.output); !lack.empty())
      result.problem = "failed, and cannot write its temporary files (TMPDIR): " + lack;
  }
  if (!result.problem.empty()) result.outcome = Outcome::failed;
}

}  // namespace

ProcessResult run_process(const Strings& argv, const Environment& environment, std::chrono::milliseconds deadline) {
  if (g_interrupt != 0) return {.problem = "was interrupted"};
  ProcessResult result;
  const StrayCatcher strays;
  std::array<int, 2> ends{-1, -1};
  int error = pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
  const FileDescriptor input(ends[0]);
  pid_t pid = 0;
  if (const FileDescriptor output(ends[1]); error == 0) error = spawn(pid, argv, environment, output.get());
  if (error != 0) {
    result.problem = "could not be started: " + std::generic_category().message(error);
    return result;
  }
  collect(pid, input.get(), deadline, result);
  const auto status = end_group(pid);
  if (result.outcome == Outcome::found && status) read_status(*status, environment, result);
  return result;
}

void interrupt_processes() { g_interrupt = SIGTERM; }

bool processes_are_interrupted() { return g_interrupt != 0; }

InterruptScope::InterruptScope() {
  for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    sigaction(number, nullptr, &m_previous[number]);
    if (m_previous[number].sa_handler == SIG_IGN) continue;
    struct sigaction action {};
    action.sa_handler = [](int caught) {
      int none = 0;
      g_interrupt.compare_exchange_strong(none, caught);
    };
    sigaction(number, &action, nullptr);
  }
}

InterruptScope::~InterruptScope() {
  for (const auto& [number, action] : m_previous) sigaction(number, &action, nullptr);
  const int caught = g_interrupt.exchange(0);
  if (caught == 0) return;
  raise(caught);
  // The first process of a container outlives a signal that it does not handle.
  if (m_previous[caught].sa_handler == SIG_DFL) _exit(128 + caught);
}

}  // namespace syclcheck

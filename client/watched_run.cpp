#include "client/watched_run.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <cstring>
#include <system_error>

#include "core/util/error.hpp"
#include "core/util/file_descriptor.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_piece = 65536;

std::atomic<pid_t> running_command = 0;
std::atomic<int> last_signal = 0;

void pass_signal_on(int number, siginfo_t* signal, void* /*context*/) {
  if (number == SIGPIPE) return;
  last_signal = number;
  const pid_t pid = running_command;
  // The terminal sends those of its keys to the command as well, but a hangup only to the session's leader.
  const bool is_key = number != SIGHUP && signal->si_code == SI_KERNEL;
  if (pid > 0 && !is_key) kill(pid, number);
}

bool has_command_ended() {
  siginfo_t child{};
  const pid_t pid = running_command;
  return pid == 0 || waitid(P_PID, static_cast<id_t>(pid), &child, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         child.si_pid != 0;
}

// Returns an errno value. A reader that has stalled does not keep a signal from ending us once the command has ended.
int pass_on(int target, std::string_view bytes) {
  constexpr int k_milliseconds_of_a_stall = 1000;
  while (!bytes.empty()) {
    pollfd room{target, POLLOUT, 0};
    const int ready = poll(&room, 1, k_milliseconds_of_a_stall);
    if (ready == 0 && last_signal != 0 && has_command_ended()) _exit(end_like(W_EXITCODE(0, last_signal)));
    if (ready <= 0) continue;
    const std::string_view piece = bytes.substr(0, PIPE_BUF);
    if (!write_all(target, piece)) return errno;
    bytes.remove_prefix(piece.size());
  }
  return 0;
}

// While one lives, the command decides what a signal means.
class SignalRelay {
 public:
  SignalRelay() {
    struct sigaction relay {};
    relay.sa_sigaction = pass_signal_on;
    relay.sa_flags = SA_SIGINFO;
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
      sigaction(number, nullptr, &m_previous[number]);
      if (m_previous[number].sa_handler != SIG_IGN) sigaction(number, &relay, nullptr);
    }
  }
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay() {
    running_command = 0;
    for (const auto& [number, action] : m_previous) sigaction(number, &action, nullptr);
  }

 private:
  std::map<int, struct sigaction> m_previous;
};

// One of the command's outputs, on its way to ours.
class Outlet {
 public:
  explicit Outlet(int target) : m_target(target) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    m_source = FileDescriptor(ends[0]);
    inlet = FileDescriptor(ends[1]);
  }

  int source() const { return m_source.get(); }
  // The errno value of a write that lost something; otherwise 0.
  int loss() const { return m_loss; }

  // Passes on what is there. Only whole lines go to the scanner, so that the two outputs do not mix within one.
  size_t pump(LogScanner& scanner) {
    std::string bytes(k_piece, '\0');
    const ssize_t count = read(m_source.get(), bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) return 0;
    bytes.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
    const int error = pass_on(m_target, bytes);
    // If our reader is gone, the command is to find that out as it would without us.
    if (bytes.empty() || error == EPIPE) m_source = FileDescriptor();
    if (error != 0 && error != EPIPE) m_loss = error;
    m_line += bytes;
    const size_t whole = m_line.size() > 2 * k_piece ? m_line.size() : m_line.rfind('\n') + 1;
    scanner.feed(std::string_view(m_line).substr(0, whole));
    m_line.erase(0, whole);
    return bytes.size();
  }

  // Only what the pipe holds now: a server that the command started may keep it open for ever.
  void drain(LogScanner& scanner) {
    int left = 0;
    if (m_source) ioctl(m_source.get(), FIONREAD, &left);
    while (left > 0 && m_source) left -= static_cast<int>(pump(scanner));
    if (!m_line.empty()) scanner.feed(m_line + "\n");
  }

  FileDescriptor inlet;

 private:
  int m_target;
  int m_loss = 0;
  FileDescriptor m_source;
  std::string m_line;
};

// Returns an errno value.
int start(Strings argv, int output, int errors, pid_t& pid) {
  std::vector<char*> pointers;
  for (auto& word : argv) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
  const int error = posix_spawnp(&pid, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

bool is_same_file(int a, int b) {
  struct stat first {};
  struct stat second {};
  return fstat(a, &first) == 0 && fstat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace

int run_watched(const Strings& argv, LogScanner& scanner) {
  const SignalRelay relay;
  std::array outlets{Outlet(STDOUT_FILENO), Outlet(STDERR_FILENO)};
  // Through one pipe, what goes to one place stays in order.
  const Outlet& errors = outlets[is_same_file(STDOUT_FILENO, STDERR_FILENO) ? 0 : 1];
  pid_t pid = 0;
  if (const int error = start(argv, outlets[0].inlet.get(), errors.inlet.get(), pid); error != 0) {
    const std::string line =
        printable(argv.front()) + ": " + (error == ENOENT ? "command not found" : std::strerror(error)) + "\n";
    write_all(STDERR_FILENO, line);
    scanner.feed(line);
    return W_EXITCODE(error == ENOENT ? 127 : 126, 0);
  }
  running_command = pid;
  // It came while there was no command to take it.
  if (last_signal != 0) kill(pid, last_signal);
  for (auto& outlet : outlets) outlet.inlet = FileDescriptor();

  constexpr int k_milliseconds_between_looks = 50;
  int status = 0;
  for (pid_t ended = 0; ended == 0 || (ended < 0 && errno == EINTR);) {
    std::array<pollfd, 2> waits{{{outlets[0].source(), POLLIN, 0}, {outlets[1].source(), POLLIN, 0}}};
    const bool open = waits[0].fd >= 0 || waits[1].fd >= 0;
    if (open) poll(waits.data(), waits.size(), k_milliseconds_between_looks);
    for (size_t i = 0; i < outlets.size(); ++i) {
      if (waits[i].revents != 0) outlets[i].pump(scanner);
    }
    ended = waitpid(pid, &status, open ? WNOHANG : 0);
  }
  running_command = 0;
  for (auto& outlet : outlets) outlet.drain(scanner);
  // As a shell would have said it.
  if (WIFSIGNALED(status)) scanner.feed(std::string(strsignal(WTERMSIG(status))) + "\n");
  if (const int loss = std::max(outlets[0].loss(), outlets[1].loss()); loss != 0) {
    const std::string problem = "cannot pass on the command's output: " + std::generic_category().message(loss);
    if (status == 0) throw InputError(problem);
    write_all(STDERR_FILENO, "syclcheck: " + problem + "\n");
  }
  return status;
}

int end_like(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return WEXITSTATUS(wait_status);
  // Our core would take the place of the command's.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(WTERMSIG(wait_status), SIG_DFL);
  raise(WTERMSIG(wait_status));
  return 128 + WTERMSIG(wait_status);
}

}  // namespace syclcheck

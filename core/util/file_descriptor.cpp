#include "core/util/file_descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace syclcheck {
namespace {

// After a failed write. A pipe or a terminal that another program shares may have been left non-blocking.
bool may_try_again(int descriptor) {
  pollfd request{descriptor, POLLOUT, 0};
  return errno == EINTR || (errno == EAGAIN && (poll(&request, 1, -1) > 0 || errno == EINTR));
}

// While one lives, a signal that asks this thread to end waits.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP}) sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &m_previous);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &m_previous, nullptr); }

 private:
  sigset_t m_previous{};
};

}  // namespace

FileDescriptor::~FileDescriptor() {
  const int saved = errno;
  if (m_descriptor >= 0) close(m_descriptor);
  errno = saved;
}

std::optional<std::string> FileDescriptor::read(size_t limit) const {
  constexpr size_t k_first_block = 4096;
  struct stat status {};
  if (fstat(m_descriptor, &status) != 0) return std::nullopt;
  std::string data(std::min(limit, std::max(static_cast<size_t>(status.st_size) + 1, k_first_block)), '\0');
  size_t size = 0;
  while (size < limit) {
    if (size == data.size()) data.resize(std::min(limit, size * 2));
    const ssize_t count = ::read(m_descriptor, data.data() + size, data.size() - size);
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    size += static_cast<size_t>(count);
  }
  data.resize(size);
  return data;
}

bool write_all(int descriptor, std::string_view data) {
  while (!data.empty()) {
    const ssize_t count = write(descriptor, data.data(), data.size());
    if (count < 0 && may_try_again(descriptor)) continue;
    if (count < 0) return false;
    data.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

namespace {

bool write_and_rename(const std::string& path, std::string_view data, unsigned mode, bool sync) {
  const HeldSignals held;
  std::string temporary = path + ".XXXXXX";
  const FileDescriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) return false;
  if (write_all(file.get(), data) && fchmod(file.get(), mode) == 0 && (!sync || fsync(file.get()) == 0) &&
      rename(temporary.c_str(), path.c_str()) == 0) {
    return true;
  }
  const int saved = errno;
  unlink(temporary.c_str());
  errno = saved;
  return false;
}

}  // namespace

bool replace_file(const std::string& path, std::string_view data, unsigned mode) {
  return write_and_rename(path, data, mode, false);
}

bool replace_file_durably(const std::string& path, std::string_view data, unsigned mode) {
  std::error_code error;
  const auto folder = std::filesystem::absolute(path, error).parent_path();
  if (!error) std::filesystem::create_directories(folder, error);
  errno = error.value();
  if (error || !write_and_rename(path, data, mode, true)) return false;
  // Some network file systems cannot sync a folder.
  fsync(FileDescriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)).get());
  return true;
}

}  // namespace syclcheck

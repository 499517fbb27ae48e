#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace syclcheck {

// Owns an open file, or none when it holds -1.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : m_descriptor(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(m_descriptor, other.m_descriptor);
    return *this;
  }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  int get() const { return m_descriptor; }
  explicit operator bool() const { return m_descriptor >= 0; }

  // Up to `limit` bytes from the current position; nothing on an error, with errno set.
  std::optional<std::string> read(size_t limit) const;

 private:
  int m_descriptor;
};

bool write_all(int descriptor, std::string_view data);

// Replaces `path` so that a reader sees the old content or the new, never a part. Neither a failure, which sets
// errno, nor Ctrl-C leaves another file.
bool replace_file(const std::string& path, std::string_view data, unsigned mode);
// The same, and the new content survives a power cut. It makes the missing folders.
bool replace_file_durably(const std::string& path, std::string_view data, unsigned mode);

}  // namespace syclcheck

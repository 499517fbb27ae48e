#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace syclcheck {

// An SQLite database's files, and the losses that SQLite itself does not notice: it takes an empty file for a new
// database, reads missing pages as zeros, and takes a log that was cut for one whose last commits never happened.
// So beside the log, PATH-mark names the last commit. Each failure throws std::runtime_error.
class SqliteFiles {
 public:
  struct Commit {
    std::string instance;
    std::int64_t seq = 0;
  };

  // Makes the database if there is none.
  explicit SqliteFiles(const std::string& path);

  const std::string& path() const { return m_path; }
  // These two need the database's write lock.
  void require_pages(size_t count, size_t page_size) const;
  void require_commits(const Commit& newest) const;
  // Since the last call. Once true, it stays so.
  bool have_shrunk();

  // After the commit is on the disk, so that the mark is never ahead of it.
  void mark(const Commit& commit) const;
  // After closing. Without a log there is nothing to vouch for.
  void drop_needless_mark() const;

 private:
  std::string m_path;
  std::array<size_t, 2> m_sizes{};
  bool m_have_shrunk = false;
};

// SQLite cuts a longer log back to this.
inline constexpr size_t k_log_bytes = size_t{64} << 20;

// What a database's path is followed by in the names of its files.
inline constexpr std::array k_sqlite_suffixes{"", "-journal", "-wal", "-shm", "-mark"};

}  // namespace syclcheck

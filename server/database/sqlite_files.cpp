#include "server/database/sqlite_files.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "core/util/file_descriptor.hpp"
#include "core/util/sqlite.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_cut_short = "it is cut short: restore a backup, or remove it to begin an empty fleet";
constexpr size_t k_mark_bytes = 64;

size_t size_or_zero(const std::string& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

// SQLite names the log after the file that links lead to.
std::filesystem::path past_links(const std::filesystem::path& path) {
  const bool dangles = is_symlink(path) && !exists(path);
  return weakly_canonical(absolute(dangles ? path.parent_path() / read_symlink(path) : path));
}

// In one step, so that a file without a header can only be one that has lost it.
void make_database_file(const std::filesystem::path& path) {
  if (create_directories(path.parent_path())) permissions(path.parent_path(), std::filesystem::perms::owner_all);
  const FileDescriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);
  if (exists(path)) return;
  for (const char* suffix : k_sqlite_suffixes) unlink((path.string() + suffix).c_str());
  Sqlite empty(":memory:");
  empty.execute("PRAGMA user_version = 0");
  if (!replace_file_durably(path, empty.image(), 0600)) throw std::system_error(errno, std::generic_category());
}

// As https://www.sqlite.org/fileformat2.html has it: frames with other salts than the header's are of an earlier use.
std::set<size_t> pages_in_log(const std::string& path, size_t page_size) {
  const FileDescriptor log(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto read_at = [&](size_t offset, auto& words) {
    return pread(log.get(), words.data(), sizeof words, static_cast<off_t>(offset)) == sizeof words;
  };
  std::array<std::uint32_t, 8> header{};
  std::array<std::uint32_t, 6> frame{};
  std::set<size_t> pages;
  if (!read_at(0, header)) return pages;
  for (size_t offset = sizeof header; read_at(offset, frame) && frame[2] == header[4] && frame[3] == header[5];
       offset += sizeof frame + page_size) {
    pages.insert(ntohl(frame[0]));
  }
  return pages;
}

}  // namespace

SqliteFiles::SqliteFiles(const std::string& path) : m_path(past_links(path)) {
  constexpr size_t k_header_bytes = 100;
  if (!std::filesystem::exists(m_path)) make_database_file(m_path);
  // Before SQLite opens it, since that would delete the log of an empty file.
  if (std::filesystem::is_regular_file(m_path) && size_or_zero(m_path) < k_header_bytes)
    throw std::runtime_error(k_cut_short);
}

void SqliteFiles::require_pages(size_t count, size_t page_size) const {
  const size_t in_file = size_or_zero(m_path) / page_size;
  if (in_file >= count) return;
  std::set<size_t> others = pages_in_log(m_path + "-wal", page_size);
  others.insert((size_t{1} << 30) / page_size + 1);  // The lock-byte page, which is never written.
  for (size_t page = in_file + 1; page <= count; ++page) {
    if (!others.contains(page)) throw std::runtime_error(k_cut_short);
  }
}

void SqliteFiles::require_commits(const Commit& newest) const {
  const std::string path = m_path + "-mark";
  std::istringstream text(FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).read(k_mark_bytes).value_or(""));
  Commit marked;
  text >> marked.instance >> marked.seq;
  // Another instance is a backup that was put in its place.
  if (marked.seq <= newest.seq || (!newest.instance.empty() && newest.instance != marked.instance)) return;
  throw std::runtime_error("its last " + std::to_string(marked.seq - newest.seq) + " commits are lost, since " +
                           m_path + "-wal is cut short or gone: restore a backup, or remove " + path +
                           " to go on without them");
}

bool SqliteFiles::have_shrunk() {
  const std::array sizes{size_or_zero(m_path), std::min(size_or_zero(m_path + "-wal"), k_log_bytes)};
  m_have_shrunk = m_have_shrunk || sizes[0] < m_sizes[0] || sizes[1] < m_sizes[1];
  m_sizes = sizes;
  return m_have_shrunk;
}

// It is not synced, and may fail: one that is behind only vouches for less.
void SqliteFiles::mark(const Commit& commit) const {
  std::string text = commit.instance + " " + std::to_string(commit.seq);
  text.resize(k_mark_bytes, ' ');
  write_all(FileDescriptor(open((m_path + "-mark").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)).get(), text);
}

void SqliteFiles::drop_needless_mark() const {
  if (access((m_path + "-wal").c_str(), F_OK) != 0) unlink((m_path + "-mark").c_str());
}

}  // namespace syclcheck

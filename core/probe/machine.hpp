#pragma once

#include <atomic>
#include <mutex>

#include "core/probe/dependencies.hpp"
#include "core/probe/process.hpp"

namespace syclcheck {

inline constexpr std::chrono::milliseconds k_default_deadline{5000};

// The one way in which probes reach the machine. It records all that is read, which is what the cache checks later.
// Safe to use from several threads.
class Machine {
 public:
  explicit Machine(Environment environment, std::chrono::milliseconds deadline = k_default_deadline);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  const Environment& environment() const { return m_environment; }
  // A fixed place such as /usr/local, under SYCLCHECK_SYSROOT if that is set.
  std::string system_path(std::string_view path) const { return m_root + std::string(path); }

  // Records one aspect of a path and returns its state.
  std::string watch(const std::string& path, Aspect aspect = Aspect::identity);
  bool exists(const std::string& path) { return !watch(path, Aspect::presence).empty(); }
  bool is_folder(const std::string& path) { return watch(path, Aspect::kind) == "folder"; }
  bool is_program(const std::string& path) { return watch(path, Aspect::kind) == "program"; }
  // The first of the folders that has `name` appended to it, with that; empty if none has.
  std::string first_with(const Strings& folders, const std::string& name);
  // Empty if the path is absent.
  std::string real_path(const std::string& path) { return watch(path, Aspect::real_path); }

  // A short text that changes with the size or time of any of these files, and is the same on every host that mounts
  // them.
  std::string stamp(const Strings& paths);
  // The first `limit` bytes of a regular file; nothing if it cannot be read, with errno set.
  std::optional<std::string> read(const std::string& path, size_t limit);
  // The names in a folder, sorted.
  Strings list(const std::string& folder);
  // The paths that exist and match `pattern`, in which `*` stands for part of a name.
  Strings glob(const std::string& base, std::string_view pattern);
  // Every program of that name on a colon-separated search path, in order.
  Strings which_all(const std::string& name, std::string_view search_path);
  // The first of them; empty if there is none.
  std::string which(const std::string& name, std::string_view search_path);

  // Runs a program under the deadline, with messages in English and its temporary files in the scratch folder.
  ProcessResult run(const Strings& argv, Environment environment);
  // An empty source file of that name, for a dry run to look at.
  std::string scratch_file(const std::string& name);
  void remove_scratch();

  void never_cache() { m_cacheable = false; }
  bool cacheable() const { return m_cacheable; }
  Dependencies dependencies() const;
  size_t paths_seen() const;
  // Takes over what an earlier, cached probe had read.
  void adopt(const Dependencies& dependencies);

 private:
  // Made at first use and removed with this object; empty if no folder can be made.
  std::string scratch_folder();

  const Environment m_environment;
  const std::string m_root;
  const std::chrono::milliseconds m_deadline;
  std::atomic<bool> m_cacheable = true;
  mutable std::mutex m_mutex;
  Dependencies m_dependencies;
  std::string m_scratch;
};

}  // namespace syclcheck

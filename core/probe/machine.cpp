#include "core/probe/machine.hpp"

#include <fcntl.h>
#include <fnmatch.h>

#include <filesystem>
#include <utility>

#include "core/util/checksum.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {

Machine::Machine(Environment environment, std::chrono::milliseconds deadline)
    : m_environment(std::move(environment)),
      m_root(variable(m_environment, "SYCLCHECK_SYSROOT")),
      m_deadline(deadline) {}

Machine::~Machine() { remove_scratch(); }

void Machine::remove_scratch() {
  const std::lock_guard lock(m_mutex);
  std::error_code ignored;
  if (!m_scratch.empty()) std::filesystem::remove_all(std::exchange(m_scratch, {}), ignored);
}

std::string Machine::watch(const std::string& path, Aspect aspect) {
  const std::string subject = subject_of(aspect, path);
  {
    const std::lock_guard lock(m_mutex);
    if (const auto seen = m_dependencies.find(subject); seen != m_dependencies.end()) return seen->second;
  }
  std::string state = observe(aspect, path);
  if (aspect == Aspect::identity && !state.empty() && changed_just_now(path)) never_cache();
  const std::lock_guard lock(m_mutex);
  return m_dependencies.try_emplace(subject, std::move(state)).first->second;
}

std::string Machine::stamp(const Strings& paths) {
  std::string sizes_and_times;
  for (const auto& path : paths) {
    const Strings identity = split(watch(path), ":");
    sizes_and_times +=
        identity.empty() ? "absent;" : identity.at(2) + ":" + identity.at(3) + ":" + identity.at(4) + ";";
  }
  return checksum(sizes_and_times);
}

std::optional<std::string> Machine::read(const std::string& path, size_t limit) {
  watch(path);
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file ? file.read(limit) : std::nullopt;
}

Strings Machine::list(const std::string& folder) {
  Strings names;
  if (watch(folder).empty()) return names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Strings Machine::glob(const std::string& base, std::string_view pattern) {
  Strings paths{base};
  for (const auto& part : split(pattern, "/")) {
    Strings next;
    for (const auto& path : paths) {
      for (const auto& name : contains(part, "*") ? list(path.empty() ? "/" : path) : Strings{part}) {
        if (name == part || fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) == 0) next.push_back(path + "/" + name);
      }
    }
    paths = std::move(next);
  }
  std::erase_if(paths, [&](const auto& path) { return !exists(path); });
  return paths;
}

std::string Machine::first_with(const Strings& folders, const std::string& name) {
  const auto found = std::ranges::find_if(folders, [&](const auto& folder) { return exists(folder + name); });
  return found == folders.end() ? std::string() : *found + name;
}

Strings Machine::which_all(const std::string& name, std::string_view search_path) {
  Strings programs;
  for (const auto& folder : split(search_path, ":")) {
    if (const std::string path = which(name, folder); !path.empty()) add_once(programs, path);
  }
  return programs;
}

std::string Machine::which(const std::string& name, std::string_view search_path) {
  for (const auto& folder : split(search_path, ":")) {
    std::string path = absolute_path(folder.starts_with('/') ? "" : real_path("."), folder + "/" + name);
    if (is_program(path)) return path;
  }
  return {};
}

ProcessResult Machine::run(const Strings& argv, Environment environment) {
  watch(argv.front());
  environment["LC_ALL"] = "C";
  if (const std::string scratch = scratch_folder(); !scratch.empty()) environment["TMPDIR"] = scratch;
  ProcessResult result = run_process(argv, environment, m_deadline);
  if (result.outcome != Outcome::found) never_cache();
  return result;
}

std::string Machine::scratch_folder() {
  const std::lock_guard lock(m_mutex);
  for (const std::string& place : {variable(m_environment, "TMPDIR"), std::string("/tmp")}) {
    std::string folder = place + "/syclcheck-XXXXXX";
    if (m_scratch.empty() && !place.empty() && mkdtemp(folder.data()) != nullptr) m_scratch = folder;
  }
  if (m_scratch.empty()) never_cache();
  return m_scratch;
}

std::string Machine::scratch_file(const std::string& name) {
  const std::string folder = scratch_folder();
  std::string path = folder + "/" + name;
  if (folder.empty() || !FileDescriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600))) return {};
  return path;
}

Dependencies Machine::dependencies() const {
  const std::lock_guard lock(m_mutex);
  return m_dependencies;
}

size_t Machine::paths_seen() const {
  const std::lock_guard lock(m_mutex);
  return m_dependencies.size();
}

void Machine::adopt(const Dependencies& dependencies) {
  const std::lock_guard lock(m_mutex);
  m_dependencies.insert(dependencies.begin(), dependencies.end());
}

}  // namespace syclcheck

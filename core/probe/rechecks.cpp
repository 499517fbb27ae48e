#include "core/probe/rechecks.hpp"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>

#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

bool is_about(const std::string& subject, Aspect aspect) { return subject.starts_with(static_cast<char>(aspect)); }

// A path is its own real path while no step of it is a link. Paths share most steps, which realpath looks at anew.
Dependencies with_real_paths_as_steps(const Dependencies& dependencies) {
  Dependencies all;
  for (const auto& [subject, state] : dependencies) {
    if (is_about(subject, Aspect::real_path) && state == subject.substr(1)) {
      for (std::string step = state; step.size() > 1; step = parent_path(step))
        all[subject_of(Aspect::link, step)] = k_no_link;
    } else {
      all.emplace(subject, state);
    }
  }
  return all;
}

bool follows_from_identity(const std::string& subject, const std::string& state, const Dependencies& all) {
  return (is_about(subject, Aspect::kind) || is_about(subject, Aspect::presence)) &&
         all.contains(subject_of(Aspect::identity, subject.substr(1))) && still_holds(subject, state);
}

// The folder that must change before the state can; empty if there is none. A name cannot come, go or be replaced
// without a change to its folder, but a file's mode and a link's target can.
std::string deciding_folder(const std::string& subject, const std::string& state) {
  std::string name = subject.substr(1);
  struct stat status {};
  if (!name.starts_with('/') || name == "/") return {};
  if (lstat(name.c_str(), &status) == 0) {
    const bool is_of_name = is_about(subject, Aspect::presence) || is_about(subject, Aspect::link) ||
                            (is_about(subject, Aspect::kind) && state == "folder");
    return is_of_name && !S_ISLNK(status.st_mode) ? parent_path(name) : "";
  }
  while (errno == ENOENT && name != "/") {
    name = parent_path(name);
    if (lstat(name.c_str(), &status) == 0) return name;
  }
  return {};
}

// Whether the next name that comes or goes will change the folder's identity.
bool shows_changes(const std::string& folder) {
  struct statfs system {};
  if (statfs(folder.c_str(), &system) != 0 || changed_just_now(folder)) return false;
  constexpr auto k_fuse = 0x65735546;  // Old kernel headers lack it.
  return system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC && system.f_type != AUTOFS_SUPER_MAGIC &&
         system.f_type != k_fuse;
}

}  // namespace

std::vector<Recheck> plan_rechecks(const Dependencies& dependencies) {
  const Dependencies all = with_real_paths_as_steps(dependencies);
  std::map<std::string, Dependencies> by_folder;
  for (const auto& [subject, state] : all) {
    if (!follows_from_identity(subject, state, all)) by_folder[deciding_folder(subject, state)].emplace(subject, state);
  }

  std::vector<Recheck> plan;
  for (auto& [folder, names] : by_folder) {
    Recheck look{subject_of(Aspect::identity, folder), ""};
    const bool is_needed = all.contains(look.subject);
    if (!folder.empty() && (is_needed || names.size() > 1)) look.state = observe(Aspect::identity, folder);
    // The names are asked about again after the folder's identity, so that no change falls between the two.
    const auto is_decided_here = [&key = folder](const auto& name) {
      return deciding_folder(name.first, name.second) == key && still_holds(name.first, name.second);
    };
    if (look.state.empty() || !shows_changes(folder) || !std::ranges::all_of(names, is_decided_here)) {
      for (const auto& [subject, state] : names) plan.push_back({subject, state});
    } else if (!is_needed || all.at(look.subject) != look.state) {
      look.vouched_for = std::move(names);
      plan.push_back(std::move(look));
    }
  }
  return plan;
}

}  // namespace syclcheck

#pragma once

#include "core/util/strings.hpp"

namespace syclcheck {

// What was learnt about a path.
enum class Aspect : char {
  identity = 'i',   // Device, inode, size and times: these change with a file's content and a folder's listing.
  kind = 'k',       // Only whether it is a folder, a program or another file.
  presence = 'p',   // Only whether it is there.
  link = 'l',       // Whether its last name is a symbolic link.
  real_path = 'r',  // Where its links lead.
  content = 'c',    // For /proc and /sys, whose identities say nothing.
  owner = 'o',      // Who owns it; of a link, the link itself.
  access = 'a',     // For device nodes: whether this user may open it.
};

inline constexpr std::string_view k_no_link = "no link";

// The present state of one aspect of a path, as text; empty if the path is absent.
std::string observe(Aspect aspect, const std::string& path);

// Everything that an answer was made from: an aspect's letter and a path, and the state that was seen.
using Dependencies = std::map<std::string, std::string>;

inline std::string subject_of(Aspect aspect, const std::string& path) { return static_cast<char>(aspect) + path; }

bool still_holds(std::string_view subject, std::string_view state);
bool still_hold(const Dependencies& dependencies);

// True if the path changed so lately that another change could leave it with the same timestamps.
bool changed_just_now(const std::string& path);

// The variables that a compiler, a driver or a probe of ours reads. Wrappers read others, so they are never cached.
bool influences_probes(std::string_view variable);

// The variables that judging reads. Only these are stored in a snapshot.
bool is_judged(std::string_view variable);

Environment process_environment();

}  // namespace syclcheck

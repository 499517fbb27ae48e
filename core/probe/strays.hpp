#pragma once

namespace syclcheck {

// Lives as long as a child that we start. What that child leaves behind, in whichever group or session, is adopted, and
// is killed when the last of these objects ends: a server too, since its TMPDIR is about to be removed. Meanwhile no
// child may be started without one. Nothing is killed by a process that had a child already, or is a container's first.
class StrayCatcher {
 public:
  StrayCatcher();
  StrayCatcher(const StrayCatcher&) = delete;
  StrayCatcher& operator=(const StrayCatcher&) = delete;
  ~StrayCatcher();
};

}  // namespace syclcheck

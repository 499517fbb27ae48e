#pragma once

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// What a host is asked to do: its builds, and how they are judged.
struct Workload {
  std::vector<Job> jobs;
  std::string project;
  bool require_device = false;
  Waivers waivers;
};

// The members jobs, for, require_device and waive of a report. Reading throws FieldError.
Json workload_to_json(const Workload& workload);
Workload read_workload(const Field& root);

// A host in one environment, with all that decides its verdicts.
struct Subject {
  Inventory inventory;
  Workload workload;
};

// The verdict on a machine, and one for each of its builds.
struct Assessment {
  Verdict machine;
  std::vector<Verdict> builds;

  // The worst of the builds'. The machine's counts where it is a fault, or there is no build.
  Status status() const;
  // One error or warning for each rule, the errors first.
  std::vector<const Finding*> troubles() const;
};

// How a subject is judged, beside what it brings itself.
struct Terms {
  const Knowledge& knowledge;
  Waivers waivers = {};
  Assumptions assumed = {};
  bool with_advice = false;  // A build's findings then name installed parts that would help, which takes a search.
};

// Throws InputError for an unknown project, or after 5 s.
Assessment assess(const Subject& subject, const Terms& terms);

// Higher is worse.
int gravity(Status status);

// A build's compiler and the flags that matter.
std::string build_label(const Verdict& build);

}  // namespace syclcheck

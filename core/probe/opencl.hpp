#pragma once

#include "core/probe/drivers.hpp"
#include "core/probe/loader.hpp"

namespace syclcheck {

// The ICD loader that a SYCL runtime would use.
struct OpenClLoader {
  std::string path;  // Empty if there is none.
  // One that only an inspected program's own search path leads to is that program's code, and is never run. The drivers
  // that the environment names are then asked directly.
  bool may_run = true;
};

DriverReport probe_opencl(Machine& machine, const Environment& environment, const OpenClLoader& loader);

// Adds why a driver is passed over, if the files show that. `process` is the process that would load it.
void explain_opencl_drivers(const Loader& process, FactSet& drivers);

}  // namespace syclcheck

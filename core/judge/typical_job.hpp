#pragma once

#include "core/command/job.hpp"

namespace syclcheck {

// The plainest command that aims a compiler at "nvidia", "amd" or "intel", which stands for SPIR-V; nothing if it
// cannot be aimed there. An empty family is taken for DPC++, and an empty architecture is left to the compiler.
std::optional<Job> typical_job(const std::string& program, const std::string& family, const std::string& vendor,
                               const std::string& arch);

// An architecture that nearly every release has, so that it shows whether a pair can work at all.
std::string common_arch(const std::string& vendor);

// The flag that names the root of a toolkit, "cuda" or "rocm", to a compiler other than nvcc.
std::string toolkit_flag(const std::string& family, const std::string& toolkit, const std::string& root);

// The name that a compiler of this family goes by.
std::string usual_program(const std::string& family);

}  // namespace syclcheck

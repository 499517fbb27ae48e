#pragma once

#include "core/judge/verdict.hpp"

namespace syclcheck {

// "NVIDIA H200 (sm_90)", or for a GPU that no driver has named, "NVIDIA GPU at 0000:01:00.0".
std::string device_label(const FactSet& device);
// "CUDA 12.4" or "ROCm 6.2"; empty if neither version is known.
std::string toolkit_label(const FactSet& facts);

struct LadderStep {
  Rung rung;
  bool broken;
  std::string detail;  // What is there, or the rule that says what is not.
};
// The rungs that apply to this device, up to the first broken one.
std::vector<LadderStep> ladder_of(const JudgedDevice& device);

}  // namespace syclcheck

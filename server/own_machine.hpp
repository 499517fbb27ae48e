#pragma once

#include "core/knowledge/knowledge.hpp"
#include "core/probe/probe.hpp"
#include "server/config.hpp"

namespace syclcheck {

// The probe for a snapshot of the daemon's own machine.
inline ProbeRequest snapshot_request(const Config& config, const Knowledge& knowledge) {
  ProbeRequest request;
  request.survey = request.for_snapshot = true;
  request.search = config.search;
  request.archs_to_try = knowledge.table("nvidia-archs").keys();
  for (const auto& compiler : config.compilers) request.commands.push_back({compiler, {}, "/", {}, {}});
  return request;
}

}  // namespace syclcheck

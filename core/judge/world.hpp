#pragma once

#include <chrono>

#include "core/command/job.hpp"
#include "core/facts/assumptions.hpp"
#include "core/facts/inventory.hpp"
#include "core/knowledge/knowledge.hpp"
#include "core/knowledge/waivers.hpp"

namespace syclcheck {

// What must be there to run on. The values of the fact run.need.
enum class Need : std::uint8_t {
  none,    // A build command: a machine that cannot run it is normal.
  survey,  // The machine itself: a device that cannot be used is a warning.
  device,  // A built program, or a described machine: one device must do.
  gpu,     // --require-device.
};

// All that a verdict depends on, besides the commands.
struct World {
  const Knowledge& knowledge;
  const Inventory& inventory;
  Assumptions assumed;
  FactSet project;  // From --for.
  // The drivers and devices are those of the machine that the program is meant for, not merely this machine's.
  bool runtime_is_target = false;
  Waivers waivers = {};  // Of two for one rule, the first counts.
  // When to give up on a question that is too large.
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  Need need = Need::none;
};

// An installed toolkit or GCC to try in the place of the one that the command selects.
struct Substitute {
  const FactSet* cuda = nullptr;
  const FactSet* gcc = nullptr;
  // The host side that a dry run saw before other flags of the command were changed.
  const FactSet* host = nullptr;
};

}  // namespace syclcheck

#pragma once

#include "core/explain/reading.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// What was being built, and where, when a line was written: by the command that the log echoes, or else by a typical
// one for the compiler and the GPU that it speaks of.
struct Setting {
  bool has_command = false;
  // One for each target. They hold nothing that comes only from a made-up command.
  std::vector<FactSet> configurations;
  // What the judge says of it, likewise.
  std::vector<Finding> predicted;
};

// The user's assumptions come before the log's, and those before the inventory.
World with_log_facts(World world, const LogReading& reading);

// `given` is without the log's facts.
Setting setting_of(const World& given, const LogReading& reading, const Sighting& sighting);

// The command nearest before a line, else the first after it; null if the log has none.
const Command* command_for(const LogReading& reading, size_t place);

// Why the log cannot have been written on the machine of this inventory; empty if it may have been.
std::string contradiction(const LogReading& reading, const Inventory& inventory);

}  // namespace syclcheck

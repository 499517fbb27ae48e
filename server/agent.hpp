#pragma once

#include "core/fleet/outbox.hpp"
#include "server/base/periodic.hpp"
#include "server/config.hpp"
#include "server/state/rulebooks.hpp"

namespace syclcheck {

// Reports this machine to a fleet's daemon: within seconds of a change, and otherwise as a heartbeat.
class Agent {
 public:
  // Throws InputError for a bad address, name or label.
  Agent(const Config& config, Environment environment, Rulebooks& rulebooks);

 private:
  void report(bool is_heartbeat);
  std::chrono::milliseconds step();

  const Config& m_config;
  const Environment m_environment;
  Rulebooks& m_rulebooks;
  Reporter m_reporter;
  std::optional<Outbox> m_outbox;
  Dependencies m_read;
  std::string m_reported;  // A digest of the last report's content.
  bool m_is_behind = false;
  std::chrono::steady_clock::time_point m_next_heartbeat;
  std::optional<Periodic> m_thread;
};

}  // namespace syclcheck

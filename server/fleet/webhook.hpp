#pragma once

#include "core/http/client.hpp"
#include "server/base/periodic.hpp"
#include "server/fleet/keeper.hpp"

namespace syclcheck {

// Posts the changes of status to the configured address: each at least once, in order, and from one daemon at a time.
// The database knows how far that has come, so neither a restart nor a receiver that is away loses one.
class Webhook {
 public:
  Webhook(ServerAddress receiver, Keeper& keeper);

  size_t failures() const { return m_failures; }

 private:
  // True if there may be more.
  bool announce();
  std::chrono::milliseconds step();

  const ServerAddress m_receiver;
  Keeper& m_keeper;
  const std::string m_name;
  std::chrono::milliseconds m_pause{0};
  std::atomic<size_t> m_failures = 0;
  std::optional<Periodic> m_thread;
};

}  // namespace syclcheck

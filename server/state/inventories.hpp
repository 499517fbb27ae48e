#pragma once

#include <deque>

#include "core/probe/probe.hpp"
#include "server/base/metrics.hpp"
#include "server/base/workers.hpp"
#include "server/state/basis.hpp"
#include "server/state/lru.hpp"

namespace syclcheck {

// A probe that the daemon is willing to run.
struct ProbeOrder {
  ProbeRequest request;
  Environment environment;
  // The compiler that it waits for. Each has few probes running at once, so that one that hangs holds up no other.
  std::string lane;
};

struct Probed {
  Inventory inventory;
  std::shared_ptr<Basis> basis;
};

// The probes' answers, kept for as long as they hold. Safe to use from several threads.
class Inventories {
 public:
  // Gets null if the probe broke down. It must not throw, nor take long.
  using Receiver = std::function<void(std::shared_ptr<const Probed>)>;

  Inventories(std::chrono::milliseconds deadline, Metrics& metrics) : m_deadline(deadline), m_metrics(metrics) {}

  // Calls `receive` now or from another thread. Equal orders share one probe. False, with no call, if too many are
  // already waiting in its lane.
  bool get(ProbeOrder order, Receiver receive);
  // Ends the probes, with their processes and files.
  void stop();

 private:
  struct Lane {
    size_t running = 0;
    size_t receivers = 0;
    std::deque<std::pair<std::string, ProbeOrder>> queue;
  };

  void start_next(const std::string& lane_name);
  void run(const std::string& key, const ProbeOrder& order);
  std::shared_ptr<const Probed> probe_and_keep(const std::string& key, const ProbeOrder& order);

  const std::chrono::milliseconds m_deadline;
  Metrics& m_metrics;
  Lru<std::shared_ptr<const Probed>> m_cache{size_t{24} << 20};
  std::mutex m_mutex;
  std::map<std::string, Lane> m_lanes;
  std::map<std::string, std::vector<Receiver>> m_pending;
  Workers m_workers{32};
};

}  // namespace syclcheck

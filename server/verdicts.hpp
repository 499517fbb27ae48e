#pragma once

#include "server/config.hpp"
#include "server/state/rulebooks.hpp"
#include "server/verdict/admission.hpp"

namespace syclcheck {

// Answers /v1/verdict, /v1/fix and /v1/environment. Judging runs on `workers`, and probes on threads of their own.
class Verdicts {
 public:
  Verdicts(const Config& config, Environment environment, Rulebooks& rulebooks, Metrics& metrics, Workers& workers);

  // These do not wait for anything.
  void verdict(Request request, Respond respond);
  void environment(Respond respond);

  void stop() { m_inventories.stop(); }

 private:
  struct Reply {
    Response response;
    Status status;
    std::vector<std::weak_ptr<Basis>> bases;
    std::shared_ptr<Basis> own_basis;  // Of the caller's paths; null if none was looked up.
  };
  struct Task;

  void repeat(const Reply& reply, const Respond& respond);
  void begin(const std::shared_ptr<Task>& task, const Request& request);
  void finish(Task& task, Inventory inventory);
  // Goes on with `next` on a worker once the probe has an answer.
  void with_probe(ProbeOrder order, const Respond& respond, std::function<void(const Probed&)> next);
  std::shared_ptr<const Catalog> catalog();

  const Config& m_config;
  const Environment m_environment;
  Rulebooks& m_rulebooks;
  Metrics& m_metrics;
  Workers& m_workers;
  Lru<std::shared_ptr<const Reply>> m_replies{size_t{16} << 20};
  std::mutex m_catalog_mutex;
  std::shared_ptr<const Catalog> m_catalog;
  Inventories m_inventories;
};

}  // namespace syclcheck

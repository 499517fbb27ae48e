#pragma once

#include "server/agent.hpp"
#include "server/fleet_service.hpp"
#include "server/routes.hpp"
#include "server/verdicts.hpp"

namespace syclcheck {

// Hands each request to what serves its route.
class Service final : public Handler {
 public:
  // Throws InputError if the site's rules cannot be used.
  Service(const Config& config, const Environment& environment, Database database);

  // The database has tokens, or could not be read yet.
  bool may_have_tokens() const;
  // Call it once it listens. With `is_exposed`, other machines can reach it.
  void start(bool is_exposed);

  std::optional<Response> screen(const Request& head) override;
  void handle(Request request, Respond respond) override;
  void answered(std::string_view method, std::string_view path, unsigned status,
                std::chrono::duration<double> time) override;
  void connections_changed(size_t open) override { m_metrics.set_connections(open); }

  // Ends all work. Nothing responds after this.
  void stop();

 private:
  Response health(const Request& request, const Rulebook& rulebook);
  // Reading the rules may mean reading the disk, so these are answered from a worker.
  Response answer_from_rulebook(Route::Kind kind, const Request& request, const std::string& operand);

  const Config& m_config;
  const Environment m_environment;
  const Response m_openapi;
  Metrics m_metrics;
  Store m_store;
  Rulebooks m_rulebooks;
  FleetService m_fleet;
  Workers m_workers;
  Verdicts m_verdicts;
  std::optional<Agent> m_agent;
};

}  // namespace syclcheck

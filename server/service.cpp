#include "server/service.hpp"

#include <nlohmann/json.hpp>
#include <thread>

#include "core/knowledge/embedded.hpp"
#include "core/render/json.hpp"
#include "core/util/release.hpp"
#include "server/api_document.hpp"
#include "server/dashboard.hpp"
#include "server/explanation.hpp"
#include "server/failure.hpp"
#include "server/knowledge_routes.hpp"

namespace syclcheck {
namespace {

// CMake's file() throws away the body of a 4xx, and with it the reason. For a report, 200 must mean that it is stored.
bool wants_200(const Request& request) {
  return request.path != "/v1/reports" && contains(request.query, "always_200") &&
         has(split(request.query, "&"), "always_200=true");
}

}  // namespace

Service::Service(const Config& config, const Environment& environment, Database database)
    : m_config(config),
      m_environment(environment),
      m_openapi(make_response("application/json", api_document())),
      m_store(database.place()),
      m_rulebooks({embedded_database(), environment, config.knowledge}, config.rule_folders, m_store),
      m_fleet(config, environment, std::move(database), m_rulebooks),
      m_workers(std::clamp(std::thread::hardware_concurrency(), 4U, 8U)),
      m_verdicts(config, environment, m_rulebooks, m_metrics, m_workers) {}

bool Service::may_have_tokens() const {
  const auto tokens = m_fleet.keeper().published().tokens;
  return !tokens || !tokens->empty();
}

void Service::start(bool is_exposed) {
  if (is_exposed) m_fleet.guard().close();
  if (!m_config.agent.server.empty()) m_agent.emplace(m_config, m_environment, m_rulebooks);
}

std::optional<Response> Service::screen(const Request& head) {
  const Route* route = find_route(head.path);
  const Access access = route != nullptr ? route->access_for(head) : Access::open;
  const Guard& guard = m_fleet.guard();
  auto refusal = guard.check_host(head, access);
  // Any page may link to the front page.
  if (!refusal && head.path != "/") refusal = Guard::check_origin(head);
  if (!refusal && route == nullptr) refusal = problem(404, "there is no such route: /openapi.json lists them");
  if (!refusal && !has(split(route->methods, ","), head.method)) {
    refusal = problem(405, "this route takes " + std::string(route->methods));
    refusal->headers.emplace_back("Allow", route->methods);
  }
  if (!refusal && (!route->is_of_fleet() || head.authorization.empty())) refusal = guard.check_token(head, access);
  if (refusal && wants_200(head)) refusal->status = 200;
  return refusal;
}

void Service::handle(Request request, Respond respond) {
  if (wants_200(request)) {
    respond = [plain = std::move(respond)](Response response) {
      response.status = 200;
      plain(std::move(response));
    };
  }
  std::string operand;
  const Route& route = *find_route(request.path, &operand);
  const Access access = route.access_for(request);
  const auto own_metrics = [this] {
    const auto rulebook = m_rulebooks.current();
    return m_metrics.text(rulebook->knowledge->rules().size(), rulebook->problem.empty());
  };
  switch (route.kind) {
    case Route::Kind::verdict:
      return m_verdicts.verdict(std::move(request), std::move(respond));
    case Route::Kind::environment:
      return m_verdicts.environment(std::move(respond));
    case Route::Kind::report:
      return m_fleet.report(std::move(request), std::move(respond));
    case Route::Kind::question:
      return m_fleet.ask(std::move(request), access, std::move(operand), route.question, std::move(respond));
    case Route::Kind::metrics:
      return m_fleet.metrics(std::move(request), own_metrics, std::move(respond));
    case Route::Kind::openapi:
      return respond(m_openapi);
    case Route::Kind::dashboard:
      return respond(dashboard_response(operand));
    default:
      m_workers.post([this, &route, operand, asked = std::move(request), reply = std::move(respond)] {
        answer_failures(reply, [&] { reply(answer_from_rulebook(route.kind, asked, operand)); });
      });
  }
}

Response Service::answer_from_rulebook(Route::Kind kind, const Request& request, const std::string& operand) {
  const auto rulebook = m_rulebooks.current();
  if (kind == Route::Kind::explain) return explain_request(request, *rulebook);
  if (kind == Route::Kind::rules) return rules_response(*rulebook, operand);
  if (kind == Route::Kind::knowledge) return bundle_response(m_rulebooks.shelf());
  return kind == Route::Kind::matrix ? matrix_response(*rulebook, request) : health(request, *rulebook);
}

Response Service::health(const Request& request, const Rulebook& rulebook) {
  const std::string database = m_fleet.keeper().published().problem;
  const std::string& problem = database.empty() ? rulebook.problem : database;
  Json health = {{"status", problem.empty() ? "ok" : "degraded"},
                 {"version", release()},
                 {"knowledge", edition_to_json(rulebook.knowledge->edition())},
                 {"rules", rulebook.knowledge->rules().size()},
                 {"database", database.empty() ? "ok" : "failing"},
                 {"simulated", m_config.fleet.simulated}};
  if (!problem.empty() && !m_fleet.guard().check_token(request, Access::read)) health["problem"] = problem;
  return json_response(health);
}

void Service::answered(std::string_view method, std::string_view path, unsigned status,
                       std::chrono::duration<double> time) {
  const Route* route = find_route(path);
  const std::string_view label = route != nullptr ? route->path : "other";
  m_metrics.count_request(label, status, time.count());
  log(Level::debug, "request",
      {{"method", method.substr(0, 16)},
       {"route", label},
       {"status", std::uint64_t{status}},
       {"seconds", time.count()}});
}

void Service::stop() {
  m_verdicts.stop();
  m_agent.reset();
  m_workers.stop();
  m_fleet.stop();
}

}  // namespace syclcheck

#include "server/fleet_service.hpp"

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "server/base/metrics.hpp"
#include "server/failure.hpp"
#include "server/fleet/demonstration.hpp"
#include "server/questions/parameters.hpp"

namespace syclcheck {
namespace {

Ledger open_ledger(const Config& config, Database database, Rulebooks& rulebooks) {
  Ledger ledger(std::move(database), rulebooks, config.fleet);
  if (config.fleet.simulated) load_demonstration(ledger);
  return ledger;
}

Response receipt_response(const Receipt& receipt, const std::string& host) {
  if (receipt.outcome == Receipt::Outcome::no_room)
    return problem(507, "the fleet has as many hosts as --max-hosts allows", "host");
  return json_response({{"schema_version", 1},
                        {"host", host},
                        {"status", name(receipt.status)},
                        {"outcome", std::array{"recorded", "changed", "repeated", "superseded"}.at(
                                        static_cast<size_t>(receipt.outcome))}});
}

}  // namespace

FleetService::FleetService(const Config& config, const Environment& environment, Database database,
                           Rulebooks& rulebooks)
    : m_is_durable(!database.place().empty() || config.fleet.simulated),
      m_rulebooks(rulebooks),
      m_keeper(open_ledger(config, std::move(database), rulebooks)),
      m_guard(config.tokens, config.hosts, m_keeper),
      m_intake_workers(std::clamp(std::thread::hardware_concurrency(), 2U, 8U)) {
  if (!config.fleet.webhook.empty())
    m_webhook.emplace(ServerAddress::parse(config.fleet.webhook, environment, "--webhook"), m_keeper);
}

void FleetService::admit(const Request& request, Access access, const std::string& host) const {
  if (auto refusal = m_guard.check_token(request, access, host)) throw Refusal(std::move(*refusal));
}

void FleetService::take_report(Request request, const Respond& respond) {
  if (!m_is_durable) throw Refusal(problem(503, "this daemon has no folder to keep reports in: start it with --data"));
  if (m_guard.check_token(request, Access::report)) m_keeper.call([](const Ledger& /*ledger*/) {});
  admit(request, Access::report);
  const size_t age = Parameters(request.query, {"age_ms"}).number("age_ms", 0, INT64_MAX);
  IncomingReport report = m_intake.read(
      std::exchange(request.body, {}),
      [&] { return Assessor(m_rulebooks.current(), m_keeper.published().validations); },
      [&](const Reporter& reporter) { admit(request, Access::report, reporter.host); });
  report.age = std::min(static_cast<Time>(age), 3650 * k_day);
  const std::string host = report.reporter.host;
  const auto refusal = [this, head = std::make_shared<Request>(std::move(request)), host] {
    return m_guard.check_token(*head, Access::report, host);
  };
  const auto done = [this, respond, refusal, host](std::optional<Receipt> receipt, const std::string& failure) {
    answer_failures(respond, [&] {
      if (!failure.empty()) throw DatabaseError(failure);
      if (receipt) ++m_reports;
      respond(receipt ? receipt_response(*receipt, host)
                      : refusal().value_or(problem(503, "the tokens have just changed")));
    });
  };
  m_keeper.submit({std::move(report), [refusal] { return !refusal(); }, done});
}

void FleetService::report(Request request, Respond respond) {
  m_intake_workers.post([this, asked = std::move(request), reply = std::move(respond)]() mutable {
    answer_failures(reply, [&] { take_report(std::move(asked), reply); });
  });
}

void FleetService::ask(Request request, Access access, std::string operand, Response (*question)(const Asking&),
                       Respond respond) {
  m_question_workers.post([=, this, asked = std::move(request), name = std::move(operand), reply = std::move(respond)] {
    answer_failures(reply, [&] {
      const Asking asking{m_keeper, m_subjects, asked, name, [&] { admit(asked, access); }};
      // A stranger's question is not even read.
      if (m_guard.check_token(asked, access)) asking.with_ledger([](const Ledger& /*ledger*/) {});
      Response response = question(asking);
      response.headers.emplace_back("Cache-Control", "no-store");
      reply(std::move(response));
    });
  });
}

void FleetService::metrics(Request request, std::function<std::string()> own, Respond respond) {
  m_question_workers.post([this, asked = std::move(request), daemon = std::move(own), reply = std::move(respond)] {
    answer_failures(reply, [&] {
      std::ostringstream out;
      try {
        m_keeper.call([&](const Ledger& ledger) { out << fleet_metrics(ledger); });
      } catch (const DatabaseError&) {
        if (!m_keeper.published().tokens) throw;
      }
      admit(asked, Access::read);
      write_metric(out, "syclcheck_database_up", "gauge", "0 while the database cannot be read or written.",
                   m_keeper.published().problem.empty() ? 1 : 0);
      write_metric(out, "syclcheck_reports_total", "counter", "Reports that this daemon has answered.", m_reports);
      if (m_webhook)
        write_metric(out, "syclcheck_webhook_failures_total", "counter", "Failed calls of the webhook.",
                     m_webhook->failures());
      reply(make_response("text/plain; version=0.0.4; charset=utf-8", daemon() + out.str()));
    });
  });
}

void FleetService::stop() {
  m_intake_workers.stop();
  m_question_workers.stop();
  m_webhook.reset();
  m_keeper.stop();
}

}  // namespace syclcheck

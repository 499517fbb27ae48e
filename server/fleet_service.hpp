#pragma once

#include "server/base/workers.hpp"
#include "server/config.hpp"
#include "server/fleet/webhook.hpp"
#include "server/guard.hpp"
#include "server/questions/questions.hpp"

namespace syclcheck {

// Takes reports and answers questions about the fleet, each on threads of their own. A token is checked against the
// database as it is then, so that one from another daemon works, and a revoked one does not.
class FleetService {
 public:
  FleetService(const Config& config, const Environment& environment, Database database, Rulebooks& rulebooks);

  Guard& guard() { return m_guard; }
  const Keeper& keeper() const { return m_keeper; }

  // These do not wait for anything.
  void report(Request request, Respond respond);
  void ask(Request request, Access access, std::string operand, Response (*question)(const Asking&), Respond respond);
  // `own` makes the series of the daemon itself, which are given even while the database fails.
  void metrics(Request request, std::function<std::string()> own, Respond respond);

  // Ends all work. Nothing responds after this.
  void stop();

 private:
  // Throws Refusal.
  void admit(const Request& request, Access access, const std::string& host = {}) const;
  void take_report(Request request, const Respond& respond);

  const bool m_is_durable;
  Rulebooks& m_rulebooks;
  Keeper m_keeper;
  Guard m_guard;
  Intake m_intake;
  Subjects m_subjects{m_keeper};
  std::atomic<size_t> m_reports = 0;
  std::optional<Webhook> m_webhook;
  Workers m_intake_workers;
  Workers m_question_workers{4};
};

}  // namespace syclcheck

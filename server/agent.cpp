#include "server/agent.hpp"

#include <sys/utsname.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "core/util/checksum.hpp"
#include "server/own_machine.hpp"

namespace syclcheck {

Agent::Agent(const Config& config, Environment environment, Rulebooks& rulebooks)
    : m_config(config),
      m_environment(std::move(environment)),
      m_rulebooks(rulebooks),
      m_reporter(config.agent.reporter) {
  utsname host{};
  uname(&host);
  if (m_reporter.host.empty()) m_reporter.host = static_cast<const char*>(host.nodename);
  compose_report(m_reporter, {});
  Environment places = m_environment;
  if (!config.data.empty()) places.emplace("SYCLCHECK_OUTBOX", config.data + "/outbox");
  m_outbox.emplace(ServerAddress::parse(config.agent.server, m_environment, "--report-to"), config.agent.token, places,
                   m_reporter.host, config.probe_timeout);
  m_thread.emplace([this] { return step(); });
}

void Agent::report(bool is_heartbeat) {
  Machine machine(m_environment, m_config.probe_timeout);
  ProbeRequest request = snapshot_request(m_config, *m_rulebooks.current()->knowledge);
  Subject subject;
  for (const auto& command : m_config.agent.commands) {
    request.commands.push_back(command);
    subject.workload.jobs.push_back({command});
  }
  subject.inventory = probe(machine, request);
  // Probes that were cut short by the daemon's end would pass for a change.
  if (processes_are_interrupted()) return;
  m_read = machine.dependencies();
  const Json report = compose_report(m_reporter, subject);
  const std::string content = sha256(dump_json(report["snapshot"], -1));
  const bool has_changed = std::exchange(m_reported, content) != content;
  if (!has_changed && !is_heartbeat) return;

  // A heartbeat that could not be sent is not worth keeping.
  const Delivery delivery = m_outbox->send(report, has_changed);
  if (!delivery.problems.empty() && !m_is_behind)
    log(Level::warning, "the report was not delivered", {{"error", join(delivery.problems, "; ")}});
  if (delivery.delivered)
    log(has_changed || m_is_behind ? Level::info : Level::debug, "reported", {{"status", delivery.status}});
  m_is_behind = !delivery.delivered;
  constexpr size_t k_longest_retry = 30;
  const size_t seconds =
      m_is_behind ? std::min(m_reporter.interval_seconds, k_longest_retry) : m_reporter.interval_seconds;
  m_next_heartbeat = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
}

std::chrono::milliseconds Agent::step() {
  try {
    const bool is_due = std::chrono::steady_clock::now() >= m_next_heartbeat;
    if (is_due || !still_hold(m_read)) report(is_due);
  } catch (const std::exception& error) {
    log(Level::error, "this machine could not be reported", {{"error", error.what()}});
    return std::chrono::seconds(m_reporter.interval_seconds);
  }
  return std::chrono::seconds(std::min<size_t>(m_reporter.interval_seconds, 2));
}

}  // namespace syclcheck

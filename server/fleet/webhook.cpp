#include "server/fleet/webhook.hpp"

#include <nlohmann/json.hpp>

#include "core/util/checksum.hpp"
#include "server/base/log.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_changes_at_once = 500;
constexpr Time k_lease = 15 * k_second;

}  // namespace

Webhook::Webhook(ServerAddress receiver, Keeper& keeper)
    : m_receiver(std::move(receiver)), m_keeper(keeper), m_name(random_hex(8)) {
  // What happened before there was a webhook is not announced, so its start is set before any report comes.
  if (m_keeper.published().problem.empty())
    m_keeper.call(
        [](Ledger& ledger) { ledger.database().rows("UPDATE fleet SET announced = last_event WHERE announced < 0"); });
  m_thread.emplace([this] { return step(); });
}

bool Webhook::announce() {
  std::vector<Event> events;
  std::int64_t reached = -1;
  m_keeper.call([&](Ledger& ledger) {
    Database& database = ledger.database();
    const std::string last = std::to_string(ledger.index().state().last_event);
    if (database.rows("SELECT 1 FROM fleet WHERE announced < ?", {last}).empty()) return;
    const auto claimed = database.rows(
        "UPDATE fleet SET announcer = ?, announcer_until = ? WHERE announcer = ? OR announcer_until < ? RETURNING "
        "announced",
        {m_name, std::to_string(time_now() + k_lease), m_name, std::to_string(time_now())});
    if (claimed.empty()) return;
    const std::string& after = claimed[0][0].starts_with('-') ? last : claimed[0][0];
    events = read_events(
        database,
        "id > ? AND id <= ? AND was <> '' AND was <> status ORDER BY id LIMIT " + std::to_string(k_changes_at_once),
        {after, last});
    reached = events.size() == k_changes_at_once ? events.back().id : std::stol(last);
  });
  if (reached < 0) return false;
  std::string failure;
  if (!events.empty()) {
    Json changes = Json::array();
    for (const auto& event : events) changes.push_back(event_to_json(event));
    try {
      const unsigned status = exchange(m_receiver, {"", dump_json({{"schema_version", 1}, {"changes", changes}}, -1)},
                                       std::chrono::seconds(5))
                                  .status;
      if (status / 100 != 2) failure = "it answered with HTTP status " + std::to_string(status);
    } catch (const Unreachable& error) {
      failure = error.what();
    }
  }
  m_keeper.call([&](Ledger& ledger) {
    const std::string done = std::to_string(reached);
    if (failure.empty()) ledger.database().rows("UPDATE fleet SET announced = ? WHERE announced < ?", {done, done});
    ledger.database().rows("UPDATE fleet SET announcer_until = 0 WHERE announcer = ?", {m_name});
  });
  if (!failure.empty()) throw Unreachable(failure);
  return events.size() == k_changes_at_once;
}

std::chrono::milliseconds Webhook::step() {
  constexpr std::chrono::milliseconds k_shortest{500};
  constexpr std::chrono::milliseconds k_longest{60'000};
  try {
    m_pause = announce() ? std::chrono::milliseconds(0) : k_shortest;
  } catch (const Unreachable& error) {
    ++m_failures;
    // The address is left out, since it often holds a secret.
    log(Level::warning, "the webhook failed, and will be tried again", {{"error", error.what()}});
    m_pause = std::clamp(2 * m_pause, k_shortest, k_longest);
  } catch (const std::exception&) {
    m_pause = k_shortest;  // The keeper has logged what is wrong with the database.
  }
  return m_pause;
}

}  // namespace syclcheck

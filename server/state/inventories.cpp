#include "server/state/inventories.hpp"

#include "server/base/log.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_probes_per_lane = 2;
constexpr size_t k_receivers_per_lane = 256;
// For a wrapper or a failed driver, which can change without any file that we know of.
constexpr std::chrono::seconds k_doubtful_life{2};

std::string key_of(const ProbeOrder& order) {
  std::string key = order.lane + '\0' + question_of(order.request);
  for (const auto& [name, value] : order.environment) key.append(1, '\0').append(name).append("=").append(value);
  return key;
}

size_t bytes_of(const Inventory& inventory) {
  constexpr size_t k_entry = 8192;
  return k_entry *
         (1 + inventory.compilers.size() + inventory.cuda.size() + inventory.rocm.size() + inventory.dry_runs.size());
}

}  // namespace

bool Inventories::get(ProbeOrder order, Receiver receive) {
  std::string key = key_of(order);
  const auto known = m_cache.find(key);
  if (known && (*known)->basis->holds()) {
    receive(*known);
    return true;
  }
  const std::lock_guard lock(m_mutex);
  // A probe may have ended since we looked.
  if (const auto newer = m_cache.find(key); newer && newer != known) {
    receive(*newer);
    return true;
  }
  const std::string lane_name = order.lane;
  Lane& lane = m_lanes[lane_name];
  if (lane.receivers >= k_receivers_per_lane) return false;
  ++lane.receivers;
  const auto [pending, is_new] = m_pending.try_emplace(key);
  pending->second.push_back(std::move(receive));
  if (is_new) lane.queue.emplace_back(std::move(key), std::move(order));
  start_next(lane_name);
  return true;
}

// With the mutex held.
void Inventories::start_next(const std::string& lane_name) {
  Lane& lane = m_lanes[lane_name];
  if (lane.running == k_probes_per_lane || lane.queue.empty()) return;
  ++lane.running;
  m_workers.post([this, next = std::move(lane.queue.front())] { run(next.first, next.second); });
  lane.queue.pop_front();
}

void Inventories::run(const std::string& key, const ProbeOrder& order) {
  std::shared_ptr<const Probed> probed;
  try {
    probed = probe_and_keep(key, order);
  } catch (const std::exception& error) {
    log(Level::error, "a probe broke down", {{"compiler", order.lane}, {"error", error.what()}});
  }
  const std::lock_guard lock(m_mutex);
  const auto receivers = std::move(m_pending.extract(key).mapped());
  Lane& lane = m_lanes[order.lane];
  --lane.running;
  lane.receivers -= receivers.size();
  start_next(order.lane);
  for (const auto& receive : receivers) receive(probed);
}

std::shared_ptr<const Probed> Inventories::probe_and_keep(const std::string& key, const ProbeOrder& order) {
  const auto began = Basis::Clock::now();
  m_metrics.count_probe();
  Machine machine(order.environment, m_deadline);
  Inventory inventory = probe(machine, order.request);
  const bool timed_out =
      std::ranges::find(inventory.probes, Outcome::timed_out, &ProbeRecord::outcome) != inventory.probes.end();
  const auto basis = std::make_shared<Basis>(machine, timed_out ? std::chrono::seconds() : k_doubtful_life);
  const size_t bytes = bytes_of(inventory) + basis->bytes();
  auto probed = std::make_shared<const Probed>(Probed{std::move(inventory), basis});
  m_cache.put(key, probed, bytes);
  log(timed_out ? Level::warning : Level::debug, timed_out ? "a probe timed out" : "probed",
      {{"compiler", order.lane}, {"seconds", std::chrono::duration<double>(Basis::Clock::now() - began).count()}});
  return probed;
}

void Inventories::stop() {
  interrupt_processes();
  m_workers.stop();
}

}  // namespace syclcheck

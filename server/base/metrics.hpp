#pragma once

#include <array>
#include <atomic>
#include <iosfwd>
#include <mutex>

#include "core/judge/verdict.hpp"

namespace syclcheck {

void declare_metric(std::ostream& out, const char* metric, const char* type, const char* help);
// With its declaration.
void write_metric(std::ostream& out, const char* metric, const char* type, const char* help, std::uint64_t value);

// What /metrics shows. Safe to use from several threads.
class Metrics {
 public:
  // `route` is a literal, so that no request can add a series.
  void count_request(std::string_view route, unsigned status, double seconds);
  void count_verdict(Status status, bool cached);
  void count_probe() { ++m_probes; }
  void set_connections(size_t open) { m_connections = open; }

  // In Prometheus's text format.
  std::string text(size_t rules, bool rules_are_current) const;

 private:
  static constexpr std::array k_bounds{0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0};

  mutable std::mutex m_mutex;
  std::map<std::pair<std::string_view, unsigned>, std::uint64_t> m_requests;
  std::array<std::uint64_t, k_bounds.size() + 1> m_durations{};
  double m_total_seconds = 0;

  std::array<std::atomic<std::uint64_t>, static_cast<size_t>(Status::unknown) + 1> m_verdicts{};
  std::atomic<std::uint64_t> m_cache_hits = 0;
  std::atomic<std::uint64_t> m_probes = 0;
  std::atomic<size_t> m_connections = 0;
};

}  // namespace syclcheck

#include "server/base/metrics.hpp"

#include <unistd.h>

#include <fstream>
#include <sstream>

#include "core/util/release.hpp"

namespace syclcheck {
namespace {

size_t resident_bytes() {
  size_t virtual_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
  return resident_pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void declare_metric(std::ostream& out, const char* metric, const char* type, const char* help) {
  out << "# HELP " << metric << ' ' << help << "\n# TYPE " << metric << ' ' << type << '\n';
}

void write_metric(std::ostream& out, const char* metric, const char* type, const char* help, std::uint64_t value) {
  declare_metric(out, metric, type, help);
  out << metric << ' ' << value << '\n';
}

void Metrics::count_request(std::string_view route, unsigned status, double seconds) {
  const std::lock_guard lock(m_mutex);
  ++m_requests[{route, status}];
  ++m_durations.at(static_cast<size_t>(std::ranges::lower_bound(k_bounds, seconds) - k_bounds.begin()));
  m_total_seconds += seconds;
}

void Metrics::count_verdict(Status status, bool cached) {
  ++m_verdicts.at(static_cast<size_t>(status));
  if (cached) ++m_cache_hits;
}

std::string Metrics::text(size_t rules, bool rules_are_current) const {
  std::ostringstream out;
  declare_metric(out, "syclcheck_build_info", "gauge", "The daemon's release.");
  out << "syclcheck_build_info{version=\"" << release() << "\"} 1\n";
  write_metric(out, "syclcheck_rules", "gauge", "The rules in force.", rules);
  write_metric(out, "syclcheck_site_rules_current", "gauge", "0 while a bad file keeps older site rules in force.",
               rules_are_current ? 1 : 0);
  write_metric(out, "syclcheck_connections", "gauge", "Open connections.", m_connections);
  write_metric(out, "process_resident_memory_bytes", "gauge", "Resident memory.", resident_bytes());
  write_metric(out, "syclcheck_probes_total", "counter", "Times that the machine was probed.", m_probes);
  write_metric(out, "syclcheck_verdict_cache_hits_total", "counter", "Verdicts that were given again.", m_cache_hits);
  declare_metric(out, "syclcheck_verdicts_total", "counter", "Verdicts, by status.");
  for (size_t i = 0; i < m_verdicts.size(); ++i) {
    out << "syclcheck_verdicts_total{status=\"" << name(static_cast<Status>(i)) << "\"} " << m_verdicts.at(i) << '\n';
  }

  const std::lock_guard lock(m_mutex);
  declare_metric(out, "syclcheck_http_requests_total", "counter", "Requests, by route and status code.");
  for (const auto& [labels, count] : m_requests) {
    out << "syclcheck_http_requests_total{route=\"" << labels.first << "\",code=\"" << labels.second << "\"} " << count
        << '\n';
  }
  const char* duration = "syclcheck_http_request_duration_seconds";
  declare_metric(out, duration, "histogram", "From a request's first byte until its answer is ready.");
  std::uint64_t count = 0;
  for (size_t i = 0; i < k_bounds.size(); ++i) {
    out << duration << "_bucket{le=\"" << k_bounds.at(i) << "\"} " << (count += m_durations.at(i)) << '\n';
  }
  out << duration << "_bucket{le=\"+Inf\"} " << (count += m_durations.back()) << '\n';
  out << duration << "_sum " << std::fixed << m_total_seconds << '\n' << duration << "_count " << count << '\n';
  return out.str();
}

}  // namespace syclcheck

#include <sstream>

#include "server/base/metrics.hpp"
#include "server/fleet/upkeep.hpp"
#include "server/questions/questions.hpp"

namespace syclcheck {
namespace {

// Hosts and pools are named by their reporters, who must not be able to make series without end.
constexpr size_t k_most_named = 100;

std::string label_value(const std::string& text) {
  return "\"" + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

void write_statuses(std::ostream& out, const std::string& start, const Census& census) {
  for (size_t i = 0; i < census.statuses.size(); ++i)
    out << start << "status=\"" << name(static_cast<Status>(i)) << "\"} " << census.statuses.at(i) << '\n';
}

}  // namespace

std::string fleet_metrics(const Ledger& ledger) {
  const Time now = time_now();
  Census all;
  std::map<std::string, Census> pools;
  std::vector<const HostKey*> broken;
  for (const auto& [key, entry] : ledger.index().hosts()) {
    all.count(entry, ledger.settings(), now);
    const std::string& pool = entry.host.pool;
    if (!pool.empty() && (pools.size() < k_most_named || pools.contains(pool)))
      pools[pool].count(entry, ledger.settings(), now);
    if (pool.empty() && entry.summary().status == Status::incompatible && broken.size() < k_most_named)
      broken.push_back(&key);
  }
  std::map<std::pair<std::string, Severity>, size_t> findings;
  for (const auto& [id, use] : ledger.index().setups()) {
    for (const auto& finding : use.setup->summary.findings) findings[{finding.rule, finding.severity}] += use.hosts;
  }

  std::ostringstream out;
  declare_metric(out, "syclcheck_fleet_hosts", "gauge", "Hosts by status. Each environment of a host counts.");
  write_statuses(out, "syclcheck_fleet_hosts{", all);
  write_metric(out, "syclcheck_fleet_silent_hosts", "gauge", "Hosts whose report is overdue.", all.silent);
  write_metric(out, "syclcheck_fleet_setups", "gauge", "Distinct snapshots with their builds.",
               ledger.index().setups().size());
  declare_metric(out, "syclcheck_fleet_pool_hosts", "gauge", "The runners of the first 100 pools, by status.");
  for (const auto& [pool, census] : pools)
    write_statuses(out, "syclcheck_fleet_pool_hosts{pool=" + label_value(pool) + ",", census);
  declare_metric(out, "syclcheck_fleet_finding_hosts", "gauge", "Hosts by finding.");
  for (const auto& [finding, hosts] : findings)
    out << "syclcheck_fleet_finding_hosts{rule=" << label_value(finding.first) << ",severity=\"" << name(finding.second)
        << "\"} " << hosts << '\n';
  declare_metric(out, "syclcheck_fleet_host_incompatible", "gauge", "The first 100 incompatible hosts outside pools.");
  for (const HostKey* key : broken)
    out << "syclcheck_fleet_host_incompatible{host=" << label_value(key->first)
        << ",environment=" << label_value(key->second) << "} 1\n";
  return out.str();
}

}  // namespace syclcheck

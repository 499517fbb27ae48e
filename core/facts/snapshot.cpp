#include "core/facts/snapshot.hpp"

#include <nlohmann/json.hpp>

namespace syclcheck {
namespace {

constexpr size_t k_most_entries = 5000;
constexpr size_t k_most_listed_devices = 1024;

Json entries_to_json(const std::vector<FactSet>& entries) {
  Json list = Json::array();
  for (const auto& entry : entries) list.push_back(to_json(entry));
  return list;
}

std::vector<FactSet> read_entries(const Field& list, size_t most = k_most_entries) {
  std::vector<FactSet> entries;
  for (const auto& entry : list.items(most)) entries.push_back(read_facts(entry));
  return entries;
}

Value read_value(Fact fact, const Field& value) {
  const FactType type = info(fact).type;
  if (!value.given()) value.refuse("is missing");
  if (type == FactType::flag) return value.flag();
  if (type == FactType::list) return value.texts(k_most_entries);
  if (type == FactType::text) return value.text();
  const auto range = VersionRange::parse(value.text());
  if (!range) value.refuse("must be a version such as 12.4");
  return *range;
}

std::vector<ProbeRecord> read_probe_records(const Field& records) {
  std::vector<ProbeRecord> probes;
  for (const auto& record : records.items(k_most_entries)) {
    probes.push_back({record["subject"].text(), record["outcome"].choice(Outcome::timed_out),
                      record["origin"].text(k_largest_snapshot), record["detail"].text()});
  }
  return probes;
}

}  // namespace

Json to_json(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* list = std::get_if<Strings>(&value)) return *list;
  return display(value);
}

Json to_json(const FactSet& facts) {
  Json object = Json::object();
  for (const auto& [fact, known] : facts) {
    object[std::string(info(fact).name)] = {{"value", to_json(known->value)}, {"origin", known->origin}};
  }
  return object;
}

Json to_json(const std::vector<ProbeRecord>& records) {
  Json list = Json::array();
  for (const auto& [subject, outcome, origin, detail] : records)
    list.push_back({{"subject", subject}, {"outcome", name(outcome)}, {"origin", origin}, {"detail", detail}});
  return list;
}

Json to_json(const Inventory& inventory) {
  Json dry_runs = Json::object();
  for (const auto& [key, facts] : inventory.dry_runs) dry_runs[key] = to_json(facts);
  return {{"schema_version", k_snapshot_version},
          {"host", inventory.host},
          {"environment", inventory.environment},
          {"system", to_json(inventory.system)},
          {"compilers", entries_to_json(inventory.compilers)},
          {"cuda", entries_to_json(inventory.cuda)},
          {"rocm", entries_to_json(inventory.rocm)},
          {"gcc", entries_to_json(inventory.gcc)},
          {"drivers", to_json(inventory.runtime.drivers)},
          {"devices", entries_to_json(inventory.runtime.devices)},
          {"sycl_runtimes", entries_to_json(inventory.runtime.sycl)},
          {"validations", entries_to_json(inventory.validations)},
          {"dry_runs", dry_runs},
          {"probes", to_json(inventory.probes)}};
}

Value value_from_json(Fact fact, const Json& value, const std::string& where) {
  return read_value(fact, {&value, where});
}

FactSet read_facts(const Field& facts) {
  FactSet set;
  for (const auto& [key, known] : facts.members(k_most_entries)) {
    if (const auto fact = find_fact(key)) set.set(*fact, read_value(*fact, known["value"]), known["origin"].text());
  }
  return set;
}

Inventory inventory_from_json(const Json& document, const std::string& where) {
  const Field snapshot(&document, where);
  if (!document.is_object() || !snapshot["schema_version"].given() || !snapshot["system"].given()) {
    snapshot.refuse("must be a snapshot, as `syclcheck probe` writes it");
  }
  snapshot.require_version(k_snapshot_version);
  Inventory inventory;
  inventory.probed = true;
  inventory.host = snapshot["host"].text();
  inventory.environment = snapshot["environment"].text_members(k_most_entries);
  inventory.system = read_facts(snapshot["system"]);
  inventory.compilers = read_entries(snapshot["compilers"]);
  inventory.cuda = read_entries(snapshot["cuda"]);
  inventory.rocm = read_entries(snapshot["rocm"]);
  inventory.gcc = read_entries(snapshot["gcc"]);
  inventory.runtime = {read_facts(snapshot["drivers"]), read_entries(snapshot["devices"], k_most_listed_devices),
                       read_entries(snapshot["sycl_runtimes"])};
  inventory.validations = read_entries(snapshot["validations"]);
  for (const auto& [key, facts] : snapshot["dry_runs"].members(k_most_entries))
    inventory.dry_runs[key] = read_facts(facts);
  inventory.probes = read_probe_records(snapshot["probes"]);
  return inventory;
}

}  // namespace syclcheck

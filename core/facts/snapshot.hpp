#pragma once

#include "core/facts/inventory.hpp"
#include "core/util/json_field.hpp"

// The stored form of an inventory: schemas/snapshot.schema.json.
namespace syclcheck {

inline constexpr int k_snapshot_version = 1;
inline constexpr size_t k_largest_snapshot = size_t{16} << 20;

Json to_json(const Value& value);
Json to_json(const FactSet& facts);
Json to_json(const std::vector<ProbeRecord>& records);
Json to_json(const Inventory& inventory);

// These throw InputError, naming the field from `where` on. Facts and fields of later releases are skipped.
Value value_from_json(Fact fact, const Json& value, const std::string& where);
FactSet read_facts(const Field& facts);
Inventory inventory_from_json(const Json& document, const std::string& where);

}  // namespace syclcheck

#include "tests/fuzz/samples.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/knowledge/database.hpp"
#include "core/knowledge/embedded.hpp"
#include "core/util/shell.hpp"
#include "core/util/toml.hpp"
#include "server/base/embedded.hpp"
#include "tests/fuzz/properties.hpp"

namespace syclcheck::fuzz {

const Knowledge& built_in_knowledge() {
  static const Knowledge k_knowledge = [] {
    Knowledge knowledge;
    knowledge.add(read_database(embedded_database()));
    return knowledge;
  }();
  return k_knowledge;
}

std::vector<Json> rule_examples() {
  std::vector<Json> examples;
  for (const auto& rule : built_in_knowledge().rules()) {
    for (const auto& example : Json::parse(rule.document).value("fires", Json::array())) examples.push_back(example);
  }
  return examples;
}

Json snapshot_of(const Strings& parts) {
  static const Json k_parts = parse_toml(embedded_demonstration(), "demonstration.toml")["parts"];
  Json snapshot = {{"schema_version", unsigned{k_snapshot_version}}, {"host", "node"}};
  for (const auto& part : parts) {
    for (const auto& [member, values] : k_parts.at(part).items()) {
      Json& place = snapshot[one_of(member, {"compiler", "device"}) ? member + "s" : member];
      Json& facts = one_of(member, {"system", "drivers"}) ? place : place.emplace_back();
      for (const auto& [name, value] : values.items()) facts[name]["value"] = value;
    }
  }
  return snapshot;
}

const Inventory& sample_machine() {
  static const Inventory k_machine =
      inventory_from_json(snapshot_of({"ubuntu", "icpx-2025-3", "cuda-13-0", "cuda-12-4", "rocm-6-2", "driver-570",
                                       "compute-runtime", "cpu", "h100", "max-1550", "mi250"}),
                          "the sample");
  return k_machine;
}

FactSet every_fact() {
  FactSet facts;
  for (const auto& fact : all_facts()) {
    const std::string word = fact.choices.empty() ? "a" : split(fact.choices, " ").front();
    if (fact.type == FactType::flag) facts.set(fact.fact, true, "");
    if (fact.type == FactType::text) facts.set(fact.fact, word, "");
    if (fact.type == FactType::list) facts.set(fact.fact, Strings{word}, "");
    if (fact.type == FactType::version) facts.set_version(fact.fact, "12.4", "");
  }
  return facts;
}

Job job_of(std::string_view line) {
  return {read_command(split_words(line), "/work", [](const std::string& /*path*/) { return std::nullopt; })};
}

MemoryFile::MemoryFile(std::string_view content) : m_file(memfd_create("input", MFD_CLOEXEC)) {
  require(write_all(m_file.get(), content) && lseek(m_file.get(), 0, SEEK_SET) == 0, "a file in memory can be made");
}

}  // namespace syclcheck::fuzz

#include "core/util/schema.hpp"

#include <mutex>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "core/util/strings.hpp"

namespace syclcheck {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

const valijson::Schema& parsed(std::string_view text) {
  static std::mutex mutex;
  static std::map<std::string_view, valijson::Schema> schemas;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = schemas.try_emplace(text);
  if (is_new) {
    const auto document = nlohmann::json::parse(text);
    valijson::SchemaParser().populateSchema(Adapter(document), entry->second);
  }
  return entry->second;
}

// The validator does not say which values or types a top-level field, written "[name]", may have.
std::string choices_of(std::string_view schema, const std::string& field, const std::string& problem) {
  const auto document = nlohmann::json::parse(schema);
  for (const auto& [name, property] : document.at("properties").items()) {
    if (field != "[" + name + "]") continue;
    if (property.contains("enum")) return " Valid values: " + property["enum"].dump();
    for (const std::string keyword : {"const", "type"}) {
      if (property.contains(keyword) && contains(problem, "'" + keyword + "'"))
        return " It must be: " + replace_all(property[keyword].dump(), "\"", "");
    }
  }
  return {};
}

}  // namespace

std::string schema_problem(std::string_view schema, const Json& document) {
  const nlohmann::json plain = document;
  valijson::ValidationResults results;
  if (valijson::Validator().validate(parsed(schema), Adapter(plain), &results)) return {};
  // Of the ways in which a choice of forms failed, the one that got deepest says most.
  const auto error = std::max_element(results.begin(), results.end(),
                                      [](const auto& a, const auto& b) { return a.context.size() < b.context.size(); });
  if (error == results.end()) return "does not match its schema";
  const std::string field = join({error->context.begin() + 1, error->context.end()}, "");
  return (field.empty() ? "" : field + ": ") + error->description + choices_of(schema, field, error->description);
}

}  // namespace syclcheck

#include "server/api_document.hpp"

#include <nlohmann/json.hpp>

#include "core/knowledge/embedded.hpp"
#include "core/util/json.hpp"
#include "core/util/release.hpp"
#include "core/util/strings.hpp"
#include "server/base/embedded.hpp"

namespace syclcheck {

std::string api_document() {
  const std::map<std::string, std::string_view> schemas{
      {"difference", embedded_difference_schema()}, {"fleet", embedded_fleet_schema()},
      {"matrix", embedded_matrix_schema()},         {"report", embedded_report_schema()},
      {"request", embedded_request_schema()},       {"rule", embedded_rule_schema()},
      {"rules", embedded_rules_schema()},           {"snapshot", embedded_snapshot_schema()},
      {"verdict", embedded_verdict_schema()}};
  const auto place = [](const std::string& name) { return "#/components/schemas/" + name; };
  const auto parse = [&](std::string text) {
    for (const auto& schema : schemas) {
      for (const char* suffix : {".schema.json#", ".schema.json"})
        text = replace_all(text, R"("$ref": ")" + schema.first + suffix, R"("$ref": ")" + place(schema.first));
    }
    return Json::parse(text);
  };
  Json document = parse(std::string(embedded_openapi()));
  document["info"]["version"] = release();
  for (const auto& [name, text] : schemas) {
    Json schema = parse(replace_all(text, R"("$ref": "#)", R"("$ref": ")" + place(name)));
    schema.erase("$schema");
    document["components"]["schemas"][name] = std::move(schema);
  }
  return dump_json(document) + "\n";
}

}  // namespace syclcheck

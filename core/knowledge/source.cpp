#include "core/knowledge/source.hpp"

#include <nlohmann/json.hpp>

#include "core/knowledge/embedded.hpp"
#include "core/knowledge/log_pattern.hpp"
#include "core/util/error.hpp"
#include "core/util/pattern.hpp"
#include "core/util/release.hpp"
#include "core/util/schema.hpp"
#include "core/util/toml.hpp"

namespace syclcheck {
namespace {

std::string kind_of(const Json& body) {
  if (body.contains("knowledge_version")) return "edition";
  if (body.contains("clues")) return "clues";
  if (!body.contains("rows")) return body.contains("when") ? "rule" : "log-rule";
  return matches(body.value("columns", Json()).dump(), R"(\A\["(?:log|release)\.)") ? "log-table" : "table";
}

std::string_view schema_for(const std::string& kind) {
  if (kind == "edition") return embedded_edition_schema();
  if (kind == "clues") return embedded_clues_schema();
  return kind.ends_with("table") ? embedded_table_schema() : embedded_rule_schema();
}

Strings patterns_of(const Json& body) {
  Strings patterns = body.value("signatures", Strings());
  for (const auto& clue : body.value("clues", Json::array())) patterns.push_back(clue["pattern"]);
  return patterns;
}

// Conditions and patterns are read by recursion.
void limit_texts(const Json& value) {
  constexpr size_t k_longest = 8192;
  constexpr size_t k_quoted = 30;
  if (value.is_structured()) std::for_each(value.begin(), value.end(), limit_texts);
  const auto* text = value.get_ptr<const std::string*>();
  if (text != nullptr && text->size() > k_longest) {
    throw InputError("the text that begins with \"" + printable(text->substr(0, k_quoted)) +
                     "\" is longer than the limit of 8 KiB");
  }
}

// Throws InputError, without the file's name.
Document checked(const Json& body, const std::string& path) {
  if (!body.is_object()) throw InputError("it is not a rule, a table or clues");
  if (body.empty()) throw InputError("it is empty: write a rule, a table or clues in it, or remove it");
  limit_texts(body);
  if (body.contains("schema_version") && body["schema_version"].is_number() && body["schema_version"] > 1) {
    throw InputError("it has 'schema_version' " + body["schema_version"].dump() +
                     ", and this syclcheck reads up to 1: use a newer syclcheck");
  }
  const std::string kind = kind_of(body);
  if (const std::string problem = schema_problem(schema_for(kind), body); !problem.empty())
    throw InputError(printable(problem));
  for (const auto& pattern : patterns_of(body)) find_triggers(pattern);
  if (kind.ends_with("rule")) Rule::parse(body);
  if (kind.ends_with("table")) Table::parse(body);
  const std::string needs = body.value("needs_syclcheck", "0");
  if (surely(*VersionRange::parse(release()), Comparison::less, needs))
    throw InputError("it needs syclcheck '" + needs + "' or newer, and this is " + release());
  return {kind, path, dump_json(body, -1)};
}

}  // namespace

Document read_document(std::string_view text, const std::string& path) {
  if (text.size() > k_largest_knowledge_file) throw InputError(printable(path) + " is larger than the limit of 1 MiB");
  const Json body = parse_toml(text, path);
  try {
    return checked(body, path);
  } catch (const InputError& error) {
    throw SourceError(printable(path), toml_line(text, error.what()), error.what());
  }
}

Document check_document(const Json& body, const std::string& path) {
  try {
    return checked(body, path);
  } catch (const InputError& error) {
    throw InputError(printable(path) + ": " + error.what());
  }
}

bool is_written(const Document& document) {
  return !one_of(document.kind, {"triggers", "verdict-rule", "verdict-table", "log-rule-ids"});
}

std::optional<Edition> edition_of(const std::vector<Document>& documents) {
  const auto found = std::ranges::find(documents, "edition", &Document::kind);
  return found == documents.end() ? std::nullopt : std::optional(parse_edition(Json::parse(found->body)));
}

std::vector<Document> verdict_documents(const std::vector<Document>& documents) {
  std::vector<Document> slim;
  Json log_rule_ids = Json::array();
  for (const auto& [kind, source, text] : documents) {
    Json body = Json::parse(text);
    if (kind == "log-rule") log_rule_ids.push_back(body["id"]);
    if (kind != "rule" && kind != "table") continue;
    for (const char* field : {"schema_version", "fires", "silent", "signatures", "log"}) body.erase(field);
    Json deferred = Json::object();
    for (const char* field : {"title", "evidence", "warning_when", "cause", "fix", "sources", "try_another", "remedies",
                              "settled_by", "rows"}) {
      if (body.contains(field)) deferred[field] = body[field];
      body.erase(field);
    }
    slim.push_back(
        {"verdict-" + kind, source + ", for verdicts", dump_json(body, -1) + "\n" + dump_json(deferred, -1)});
  }
  slim.push_back({"log-rule-ids", "log-rule-ids", dump_json(log_rule_ids, -1)});
  return slim;
}

Document triggers_document(const std::vector<Document>& documents) {
  Json triggers = Json::object();
  for (const auto& document : documents) {
    for (const auto& pattern : patterns_of(Json::parse(document.body))) triggers[pattern] = find_triggers(pattern);
  }
  return {"triggers", "triggers", dump_json(triggers, -1)};
}

}  // namespace syclcheck

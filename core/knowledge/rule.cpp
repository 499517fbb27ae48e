#include "core/knowledge/rule.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "core/util/error.hpp"

namespace syclcheck {
namespace {

constexpr auto k_severities = std::to_array<std::string_view>({"error", "warning", "note"});
constexpr auto k_steps = std::to_array<std::string_view>(
    {"driver", "setup", "compile", "device-code", "link", "load", "any-device", "this-device"});

constexpr auto k_rungs = std::to_array<std::string_view>(
    {"bus", "kernel-driver", "device-node", "user-driver", "loader", "adapter", "variables"});

constexpr auto k_tellings = std::to_array<std::string_view>({"cause", "family", "no-device", "symptom", "hint"});

template <typename Enum, typename Names>
Enum enumerator(const Names& names, const std::string& text) {
  return static_cast<Enum>(std::ranges::find(names, text) - names.begin());
}

LogEvidence parse_log_evidence(const Json& document) {
  constexpr int k_usual_likelihood = 5;
  LogEvidence log{.signatures = document.value("signatures", Strings()), .likelihood = k_usual_likelihood};
  if (!document.contains("log")) return log;
  const Json& fields = document["log"];
  log.telling = enumerator<Telling>(k_tellings, fields.value("tells", "cause"));
  if (fields.contains("when")) log.when = Condition::parse(fields["when"]);
  if (fields.contains("cause")) log.cause = Message::parse(fields["cause"]);
  if (fields.contains("fix")) log.fix = Message::parse(fields["fix"]);
  log.check = fields.value("check", "");
  log.likelihood = fields.value("likelihood", k_usual_likelihood);
  return log;
}

Remedy parse_remedy(const Json& document) {
  Remedy remedy;
  if (document.contains("when")) remedy.when = Condition::parse(document["when"]);
  for (const auto& flag : document.value("remove", Json::array())) remedy.remove.push_back(Message::parse(flag));
  for (const auto& flag : document.value("add", Json::array())) remedy.add.push_back(Message::parse(flag));
  if (document.contains("target")) remedy.target = Message::parse(document["target"]);
  if (document.contains("gives_up")) remedy.gives_up = Message::parse(document["gives_up"]);
  remedy.install = document.value("install", "");
  remedy.steps = document.value("steps", "both");
  return remedy;
}

RuleDetail parse_detail(const Json& document) {
  RuleDetail detail;
  detail.title = document["title"];
  detail.evidence = document["evidence"];
  if (document.contains("warning_when")) detail.warning_when = Condition::parse(document["warning_when"]);
  detail.cause = Message::parse(document["cause"]);
  detail.fix = Message::parse(document["fix"]);
  detail.sources = document["sources"];
  detail.try_another = document.value("try_another", Strings());
  for (const auto& remedy : document.value("remedies", Json::array())) detail.remedies.push_back(parse_remedy(remedy));
  detail.settled_by = document.value("settled_by", "");
  return detail;
}

}  // namespace

std::string_view name(Severity severity) { return k_severities.at(static_cast<size_t>(severity)); }
std::string_view name(Stage stage) { return stage == Stage::build ? "build" : "run"; }
std::string_view name(Rung rung) { return k_rungs.at(static_cast<size_t>(rung)); }
std::string_view name(Step step) { return k_steps.at(static_cast<size_t>(step)); }

Rule Rule::parse(const Json& document, std::string deferred) {
  Rule rule;
  rule.id = document["id"];
  rule.severity = enumerator<Severity>(k_severities, document["severity"]);
  const std::string stage = document["stage"];
  rule.step = enumerator<Step>(k_steps, document.value("step", stage == "run" ? "this-device" : "setup"));
  if (name(rule.stage()) != stage)
    throw InputError("the step " + document["step"].dump() + " is not of the stage " + stage);
  if (document.contains("when")) rule.when = Condition::parse(document["when"]);
  rule.log = parse_log_evidence(document);
  if (!rule.when && rule.log.signatures.empty()) throw InputError("a rule needs `when`, `signatures` or both");
  rule.supersedes = document.value("supersedes", Strings());
  rule.last_resort = document.value("last_resort", false);
  if (document.contains("rung")) rule.rung = enumerator<Rung>(k_rungs, document["rung"]);
  if (rule.rung && rule.step != Step::this_device) throw InputError("only a rule of the step this-device has a rung");
  rule.detail = deferred.empty()
                    ? Lazy(parse_detail(document))
                    : Lazy<RuleDetail>([text = std::move(deferred)] { return parse_detail(Json::parse(text)); });
  rule.withdrawn = document.contains("withdrawn");
  if (rule.withdrawn) {
    rule.when.reset();
    rule.log.signatures.clear();
  }
  return rule;
}

}  // namespace syclcheck

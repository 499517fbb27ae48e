#include "core/lint/lint.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "core/lint/examples.hpp"
#include "core/lint/releases.hpp"
#include "core/util/error.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

using RuleIds = std::set<std::string>;

// Drops each document that would keep the others from loading.
void drop_misfits(const std::vector<Document>& base, std::vector<Document>& tested, std::vector<Problem>& problems) {
  std::map<std::pair<bool, std::string>, std::string> owners;
  const auto is_second = [&](const Document& document) {
    const std::string id = Json::parse(document.body).value("id", "");
    if (id.empty()) return false;
    const auto [owner, is_new] = owners.try_emplace({document.kind.ends_with("rule"), id}, document.source);
    if (!is_new) problems.push_back({document.source, "[id] '" + id + "' is already taken by " + owner->second});
    return !is_new;
  };
  for (const auto& document : base) {
    if (document.kind != "triggers") is_second(document);
  }
  std::erase_if(tested, is_second);
  for (auto& document : tested) {
    Json body = Json::parse(document.body);
    for (const auto& id : body.value("supersedes", Strings())) {
      if (owners.contains({true, id})) continue;
      problems.push_back({document.source, "[supersedes] '" + printable(id) + "' is not a rule"});
      body.erase("supersedes");
    }
    document.body = dump_json(body, -1);
  }
}

class Linter {
 public:
  Linter(const Knowledge& knowledge, LintReport& report)
      : m_knowledge(knowledge), m_patterns(knowledge), m_report(report) {}

  void check(const Document& document) {
    m_source = document.source;
    const Json body = Json::parse(document.body);
    if (document.kind == "clues") check_clues(body["clues"]);
    if (body.contains("sources")) check_sources(body["sources"]);
    if (!document.kind.ends_with("rule")) return;
    ++m_report.rules;
    const Rule& rule = *m_knowledge.find_rule(body["id"].get<std::string>());
    if (rule.withdrawn) return;
    for (const auto& message : unknown_releases(m_knowledge, body)) object(message);
    check_coverage(rule, body);
    check_examples(rule, body, "fires");
    check_examples(rule, body, "silent");
    check_twins(rule);
  }

 private:
  void object(const std::string& message) { m_report.problems.push_back({m_source, message}); }

  void check_sources(const Strings& sources) {
    for (size_t i = 0; i < sources.size(); ++i) {
      const std::string where = "sources[" + std::to_string(i) + "] ";
      if (!matches(sources[i], R"(\Ahttps?://[\w.:-]+/\S+\z)")) object(where + "must be the address of one page");
      if (std::count(sources.begin(), sources.begin() + static_cast<std::ptrdiff_t>(i), sources[i]) > 0)
        object(where + "is listed twice");
    }
  }

  void check_clues(const Json& clues) {
    for (size_t i = 0; i < clues.size(); ++i) {
      ++m_report.examples;
      const Clue clue = Clue::parse(clues[i]);
      const LogReading reading = read_example_log(clues[i]["example"], m_patterns);
      const auto key_of = [](const std::string& assignment) { return assignment.substr(0, assignment.find('=')); };
      Strings found = reading.mentions;
      for (const auto& entry : reading.summary.assumed) found.push_back(key_of(entry.first));
      Strings wanted = clue.mentions;
      std::ranges::transform(clue.assume, std::back_inserter(wanted), key_of);
      for (const auto& word : wanted) {
        if (!has(found, word)) object("clues[" + std::to_string(i) + "] does not find " + word + " in its example");
      }
    }
  }

  void check_coverage(const Rule& rule, const Json& body) {
    const Json fires = body.value("fires", Json::array());
    const auto logs = std::count_if(fires.begin(), fires.end(), [](const Json& one) { return one.contains("log"); });
    if (!rule.log.signatures.empty() && logs == 0) object("[signatures] need a [[fires]] with a log");
    if (rule.when && logs == std::ssize(fires)) object("[when] needs a [[fires]] without a log");
    if ((rule.when || rule.log.when) && body.value("silent", Json::array()).empty())
      object(std::string(rule.when ? "[when]" : "[log][when]") + " needs a near miss: add a [[silent]]");
  }

  void check_examples(const Rule& rule, const Json& body, const std::string& kind) {
    const Json examples = body.value(kind, Json::array());
    for (size_t i = 0; i < examples.size(); ++i) {
      ++m_report.examples;
      std::string problem;
      try {
        problem = fault_of(rule, judge_example(m_knowledge, m_patterns, examples[i]), kind == "fires");
      } catch (const InputError& error) {
        problem = std::string("is malformed: ") + error.what();
      }
      if (!problem.empty()) object(join({kind, "[", std::to_string(i), "] ", problem}, ""));
    }
  }

  static std::string fault_of(const Rule& rule, const Verdict& verdict, bool must_fire) {
    const Finding* found = find_finding(verdict.findings, rule.id);
    if (found == nullptr) return must_fire ? "does not fire" + reason_for_silence(rule, verdict) : "";
    if (!must_fire) return "fires, and must not";
    if (found->cause.starts_with(rule.detail->title + "."))
      return "gets no sentence of the cause: each lacks a fact or its condition";
    if (found->fix.starts_with("See http")) return "gets no sentence of the fix: each lacks a fact or its condition";
    return verdict.log && !found->line ? "fires, but no signature matches a line" : "";
  }

  static std::string reason_for_silence(const Rule& rule, const Verdict& verdict) {
    Strings names;
    for (const auto& entry : verdict.unchecked) {
      for (const Fact fact : entry.rule == rule.id ? entry.missing : std::vector<Fact>())
        add_once(names, info(fact).name);
    }
    if (!names.empty()) return ", for lack of " + join(names, ", ");
    for (const auto& finding : verdict.findings) add_once(names, finding.rule);
    return names.empty() ? "" : "; what does: " + join(names, ", ");
  }

  // The rules that fire on every example of this one's condition.
  const RuleIds& companions(const Rule& rule) {
    const auto [entry, is_new] = m_companions.try_emplace(rule.id);
    std::optional<RuleIds> common;
    for (const auto& example : is_new ? Json::parse(rule.document).value("fires", Json::array()) : Json::array()) {
      if (example.contains("log")) continue;
      RuleIds fired;
      try {
        for (const auto& finding : judge_example(m_knowledge, m_patterns, example).findings) {
          if (!common || common->contains(finding.rule)) fired.insert(finding.rule);
        }
      } catch (const InputError&) {
        continue;  // check_examples() reports it.
      }
      common = fired;
    }
    if (common) entry->second = *common;
    return entry->second;
  }

  // Rivals for one line are meant where something tells them apart.
  static bool is_one_reading(const Rule& a, const Rule& b) {
    const auto is_told_apart = [](const Rule& rule) { return rule.when || rule.log.when || !rule.log.check.empty(); };
    return !is_told_apart(a) && !is_told_apart(b) && a.last_resort == b.last_resort && a.log.telling == b.log.telling &&
           std::ranges::find_first_of(a.log.signatures, b.log.signatures) != a.log.signatures.end();
  }

  void check_twins(const Rule& rule) {
    for (const auto& other : m_knowledge.rules()) {
      if (&other == &rule || other.withdrawn) continue;
      const std::string merge = other.id + ": make them one rule";
      if (lower(other.detail->title) == lower(rule.detail->title)) object("[title] is also that of " + merge);
      if (is_one_reading(rule, other))
        object("[signatures] claim the same line as " + merge + ", or add log.when or log.check");
      if (rule.when && other.when && rule.step == other.step && companions(rule).contains(other.id) &&
          companions(other).contains(rule.id))
        object("[when] cannot be told by its examples from " + merge + ", or add an example that only one fires on");
    }
  }

  const Knowledge& m_knowledge;
  const LogPatterns m_patterns;
  LintReport& m_report;
  std::string m_source;
  std::map<std::string, RuleIds> m_companions;
};

}  // namespace

LintReport lint(const std::vector<Document>& base, std::vector<Document> tested) {
  LintReport report;
  drop_misfits(base, tested, report.problems);
  Knowledge knowledge;
  knowledge.add(base);
  knowledge.add(tested);
  Linter linter(knowledge, report);
  for (const auto& document : tested) linter.check(document);
  return report;
}

}  // namespace syclcheck

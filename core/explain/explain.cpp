#include "core/explain/explain.hpp"

#include "core/answer/judge.hpp"
#include "core/explain/setting.hpp"
#include "core/judge/evaluation.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_candidates = 3;
constexpr size_t k_most_further_causes = 2;

// How far the facts bear a sighting out.
enum class Support : std::uint8_t { confirmed, plain, undecided };

struct Candidate {
  const Sighting* sighting;
  Support support;
  Finding finding;

  const Rule& rule() const { return *sighting->rule; }
  Telling telling() const { return rule().log.telling; }
};

class Explainer {
 public:
  Explainer(const World& world, const LogReading& reading) : m_world(world), m_reading(reading) {}

  std::vector<Finding> findings() {
    std::vector<Candidate> candidates;
    for (const auto& sighting : m_reading.sightings) {
      if (auto candidate = weigh(sighting)) candidates.push_back(std::move(*candidate));
    }
    drop_superseded(candidates);
    std::ranges::stable_sort(candidates, {}, rank);
    const auto first_hint = std::ranges::find(candidates, Telling::hint, &Candidate::telling);
    const std::vector<Candidate> hints(first_hint, candidates.end());
    candidates.erase(first_hint, candidates.end());
    if (candidates.empty()) return harmless(hints);

    const Candidate& root = candidates.front();
    if (root.telling() >= Telling::no_device && root.finding.severity != Severity::note) {
      if (auto deeper = behind_symptom(root, hints); !deeper.empty()) return deeper;
    }
    std::vector<Finding> findings = of_first_line(candidates);
    add_further_causes(candidates, findings);
    return findings;
  }

 private:
  // The most telling line, and of those the earliest.
  static std::tuple<Telling, size_t, bool, Support, int> rank(const Candidate& one) {
    return {one.telling(), one.sighting->place, one.rule().last_resort, one.support, -one.rule().log.likelihood};
  }

  const Setting& setting(const Sighting& sighting) {
    const Strings near = sighting.facts.list(Fact::log_near);
    const std::string subject = sighting.facts.text(Fact::arch_name) + " " + sighting.facts.text(Fact::target_name);
    const std::tuple key(command_for(m_reading, sighting.place), subject, has(near, "nvidia"), has(near, "amd"));
    auto found = m_settings.find(key);
    if (found == m_settings.end()) found = m_settings.emplace(key, setting_of(m_world, m_reading, sighting)).first;
    return found->second;
  }

  // The broken rungs of the machine's devices.
  const std::vector<Finding>& ladder() {
    if (!m_ladder) {
      World world = with_log_facts(m_world, m_reading);
      world.waivers.clear();
      // A GPU that is merely named by the log does not replace what a probe has seen of it.
      if (!world.inventory.runtime.devices.empty()) world.assumed.devices = m_world.assumed.devices;
      if (world.inventory.probed) world.assumed.drivers = m_world.assumed.drivers;
      m_ladder = judge_machine(world).findings;
      std::erase_if(*m_ladder, [](const Finding& one) { return !one.rung || one.severity == Severity::note; });
    }
    return *m_ladder;
  }

  // Nothing if the facts rule it out.
  std::optional<Candidate> weigh(const Sighting& sighting) {
    const Rule& rule = *sighting.rule;
    const Setting& around = setting(sighting);
    FactSet facts;
    Truth holds = Truth::no;
    for (FactSet configuration : around.configurations) {
      const std::string arch = sighting.facts.text(Fact::arch_name);
      if (!arch.empty() && arch != configuration.text(Fact::arch_name)) configuration.erase_group("arch.");
      configuration.override_with(sighting.facts);
      m_world.knowledge.complete(configuration);
      const Truth truth = rule.log.when ? rule.log.when->evaluate(configuration) : Truth::yes;
      if (either(holds, truth) != holds) facts = std::move(configuration);
      holds = either(holds, truth);
    }
    if (holds == Truth::no) return std::nullopt;

    const Finding* predicted = find_finding(rule.rung ? ladder() : around.predicted, rule.id);
    Candidate candidate{&sighting, Support::confirmed};
    if (predicted != nullptr) {
      candidate.finding = *predicted;
    } else {
      candidate.finding = worded_finding(rule, rule.log.cause.value_or(rule.detail->cause),
                                         rule.log.fix.value_or(rule.detail->fix), facts);
      candidate.support = holds == Truth::unknown ? Support::undecided : Support::plain;
      std::vector<Fact> reasons;
      if (rule.log.when && holds == Truth::yes) {
        candidate.support = Support::confirmed;
        rule.log.when->explain(facts, reasons);
      }
      for (const Fact fact : reasons) candidate.finding.facts.copy(fact, facts, fact);
    }
    candidate.finding =
        shown_by(sighting, candidate.finding, rule.severity == Severity::note ? Severity::note : Severity::error);
    return candidate;
  }

  static Finding shown_by(const Sighting& sighting, Finding finding, Severity severity) {
    finding.line = sighting.line;
    finding.severity = severity;
    finding.configurations.clear();
    return finding;
  }

  static void drop_superseded(std::vector<Candidate>& candidates) {
    Strings superseded;
    for (const auto& one : candidates) {
      if (one.support != Support::undecided && one.telling() != Telling::hint)
        append(superseded, one.rule().supersedes);
    }
    std::erase_if(candidates, [&](const Candidate& one) { return has(superseded, one.rule().id); });
  }

  // The causes of the first candidate's line: one where the facts decide, else the likeliest few.
  static std::vector<Finding> of_first_line(const std::vector<Candidate>& candidates) {
    const Candidate& first = candidates.front();
    std::vector<Finding> findings{first.finding};
    if (first.finding.severity == Severity::note) return findings;
    findings.front().check = first.rule().log.check;
    for (const auto& other : candidates) {
      const bool is_rival = other.sighting->place == first.sighting->place && other.telling() == first.telling() &&
                            other.rule().last_resort == first.rule().last_resort &&
                            (first.support == Support::confirmed) == (other.support == Support::confirmed);
      if (!is_rival || other.finding.severity == Severity::note || find_finding(findings, other.rule().id) != nullptr)
        continue;
      if (findings.size() == k_most_candidates) break;
      findings.push_back(other.finding);
      findings.back().check = other.rule().log.check;
      findings.front().severity = findings.back().severity = Severity::warning;
    }
    if (findings.size() == 1 && first.support == Support::confirmed) findings.front().check.clear();
    return findings;
  }

  // Parallel jobs fail for reasons of their own. Only a line that names its cause can be told from a consequence.
  static void add_further_causes(const std::vector<Candidate>& candidates, std::vector<Finding>& findings) {
    size_t added = 0;
    size_t place = candidates.front().sighting->place;
    for (const auto& other : candidates) {
      if (other.telling() != Telling::cause || added == k_most_further_causes) break;
      const bool is_rival = other.sighting->place == place;
      place = other.sighting->place;
      if (is_rival || other.finding.severity == Severity::note || other.support == Support::undecided ||
          other.rule().last_resort || find_finding(findings, other.rule().id) != nullptr)
        continue;
      findings.push_back(other.finding);
      findings.back().severity = Severity::warning;
      ++added;
    }
  }

  // What explains a line that only says that something failed; none if nothing does.
  std::vector<Finding> behind_symptom(const Candidate& symptom, std::vector<Candidate> hints) {
    const Sighting& sighting = *symptom.sighting;
    const Stage stage = symptom.rule().stage();
    std::erase_if(hints, [&](const Candidate& hint) {
      return hint.rule().stage() != stage || hint.finding.severity == Severity::note;
    });
    if (!hints.empty()) return of_first_line(hints);
    if (symptom.telling() == Telling::no_device && !ladder().empty())
      return {shown_by(sighting, ladder().front(), Severity::error)};
    const Setting& around = setting(sighting);
    for (const auto& finding : around.predicted) {
      if (around.has_command && finding.stage == stage && finding.severity == Severity::error)
        return {shown_by(sighting, finding, Severity::error)};
    }
    return {};
  }

  // With no failure that they could explain, hints are only worth knowing.
  static std::vector<Finding> harmless(const std::vector<Candidate>& hints) {
    std::vector<Finding> notes;
    for (const auto& hint : hints) {
      if (notes.size() < k_most_candidates && find_finding(notes, hint.rule().id) == nullptr)
        notes.push_back(shown_by(*hint.sighting, hint.finding, Severity::note));
    }
    return notes;
  }

  const World& m_world;
  const LogReading& m_reading;
  std::map<std::tuple<const Command*, std::string, bool, bool>, Setting> m_settings;
  std::optional<std::vector<Finding>> m_ladder;
};

Conclusion conclusion_of(const World& world, const Verdict& verdict) {
  const auto& findings = verdict.findings;
  if (std::ranges::any_of(findings, [](const Finding& one) { return one.severity != Severity::note; }))
    return Conclusion::toolchain;
  if (!findings.empty() && world.knowledge.find_rule(findings.front().rule)->log.telling != Telling::hint)
    return Conclusion::not_toolchain;
  return verdict.log->first_error.empty() ? Conclusion::no_failure : Conclusion::not_known;
}

}  // namespace

Verdict explain(const World& world, const LogReading& reading) {
  Verdict verdict;
  verdict.build = Result::unknown;
  verdict.findings = Explainer(world, reading).findings();
  verdict.knowledge = world.knowledge.edition();
  verdict.log = reading.summary;
  verdict.log->conclusion = conclusion_of(world, verdict);
  for (auto& finding : verdict.findings) {
    apply_waiver(world.waivers, finding);
    if (finding.severity != Severity::note)
      (finding.stage == Stage::build ? verdict.build : verdict.run) = Result::fails;
  }
  return verdict;
}

}  // namespace syclcheck

// Best first: each finding of a plan suggests the changes that could cure it.
#include "core/fix/search.hpp"

#include <set>

#include "core/fix/edits.hpp"
#include "core/fix/offer.hpp"
#include "core/fix/swaps.hpp"
#include "core/judge/evaluation.hpp"
#include "core/judge/job_verdict.hpp"
#include "core/judge/resolver.hpp"
#include "core/judge/selection.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_judged = 1000;
constexpr size_t k_most_confirmed = 12;
constexpr size_t k_most_in_conflict = 3;
// A change that did not cure its finding may still be half of the cure.
constexpr int k_patience = 60;
// How much dearer than the best an alternative may be.
constexpr int k_alternatives = 45;

struct Node {
  Plan plan;
  int cost = 0;
  Verdict verdict = {};  // Its findings are those that are still to be cured.
  size_t errors = 0;
};

struct Entry {
  enum class Task : std::uint8_t { try_change, expand, accept } task;
  std::shared_ptr<Node> node;
  Change change = {};
  std::string target = {};  // The rule that the change is to cure.
};

// A part that is to be installed counts as another than one that is.
std::set<std::string> parts_of(const Plan& plan, const Change* further = nullptr) {
  const auto name = [](const Change& change) { return change.part + (change.release.empty() ? "" : "@"); };
  std::set<std::string> parts;
  for (const auto& change : plan.changes) parts.insert(name(change));
  if (further != nullptr) parts.insert(name(*further));
  return parts;
}

bool needs_something(const Change& change) { return !change.release.empty() || !change.needs.empty(); }

bool is_ready(const Plan& plan) { return std::ranges::none_of(plan.changes, needs_something); }

// The cost from which on nothing is worth offering beside this fix. Installing is, only if it leaves something to wish.
int ceiling_after(const Fix& fix) {
  if (!fix.needs.empty()) return std::numeric_limits<int>::max();
  if (!fix.gives_up.empty() || !fix.left.empty()) return std::max(fix.cost + k_alternatives, cost::k_lost_devices);
  return std::min(fix.cost + k_alternatives, std::max(cost::k_install, fix.cost + 1));
}

class Search {
 public:
  Search(std::span<const World> worlds, const SearchScope& scope)
      : m_worlds(worlds), m_world(worlds.front()), m_scope(scope) {}

  Remedies run(const Job& job) {
    m_used = resolve(m_world, job.command, {}).configurations.front();
    m_host = facts_in(m_used, {"gcc.", "glibc.", "stdlib.", "host."});
    const Plan unchanged{job.command, job, {nullptr, nullptr, &m_host}};
    *m_root = assess(unchanged, 0);
    if (m_root->verdict.findings.empty()) return {{offer_of(*m_root)}};
    m_remedies.conflict = {m_root->verdict.findings.front().cause};
    // Only the compiler can tell whether it would still refuse, for a reason that no rule knows.
    const auto is_unexplained = [](const Finding& finding) { return finding.facts.knows(Fact::dry_run_error); };
    if (!m_scope.confirm && std::ranges::any_of(m_root->verdict.findings, is_unexplained)) return m_remedies;

    expand(m_root, 0);
    while (!m_queue.empty() && m_queue.begin()->first < m_ceiling && m_judged < k_most_judged) {
      auto next = m_queue.extract(m_queue.begin());
      Entry& entry = next.mapped();
      const bool is_new = entry.task == Entry::Task::try_change;
      if (is_needless(entry.node->plan, is_new ? &entry.change : nullptr)) continue;
      if (is_new) try_change(entry, next.key());
      if (entry.task == Entry::Task::expand) expand(entry.node, next.key());
      if (entry.task == Entry::Task::accept) accept(entry.node);
    }
    if (!m_remedies.fixes.empty()) m_remedies.conflict.clear();
    return std::move(m_remedies);
  }

 private:
  // A fault that will stop the build counts even where a lone compile has made it a warning.
  bool is_error(const Finding& finding) const {
    const Rule& rule = *m_world.knowledge.find_rule(finding.rule);
    return (finding.stage == Stage::build ? rule.severity : finding.severity) == Severity::error;
  }

  Node node_of(Plan plan, int cost, Verdict verdict) const {
    Node node{std::move(plan), cost, std::move(verdict)};
    auto& findings = node.verdict.findings;
    std::erase_if(findings, [&](const Finding& finding) {
      return finding.severity == Severity::note || has(m_scope.tolerated, finding.rule) ||
             std::ranges::find(node.plan.changes, finding.rule, &Change::cures) != node.plan.changes.end();
    });
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) { return !is_error(finding); });
    for (const auto& finding : findings) node.errors += is_error(finding) ? 1U : 0U;
    if (node.verdict.build == Result::fails) node.verdict.build = result_of(findings, Stage::build);
    if (node.verdict.run == Result::fails && node.errors == 0) node.verdict.run = Result::unknown;
    return node;
  }

  // A fault of the first command is not cured by making it unknowable, unless the compiler is yet to be asked.
  Node assess(Plan plan, int cost) {
    ++m_judged;
    Verdict verdict = judge_job(plan.in(m_world), plan.judged, plan.substitute);
    for (const auto& other : m_worlds.subspan(1))
      verdict.merge(judge_job(plan.in(other), plan.judged, plan.substitute));
    const bool will_be_asked = m_scope.confirm && is_ready(plan);
    for (const auto& finding : m_root->verdict.findings) {
      const bool is_undecided =
          std::ranges::find(verdict.unchecked, finding.rule, &Unchecked::rule) != verdict.unchecked.end();
      if (is_undecided && !will_be_asked) verdict.add(finding);
    }
    return node_of(std::move(plan), cost, std::move(verdict));
  }

  bool is_original(const std::string& rule) const { return find_finding(m_root->verdict.findings, rule) != nullptr; }

  // Whether a fix that is already found changes no more, and leaves no more warnings.
  bool is_outdone(const std::set<std::string>& parts, size_t warnings) const {
    return std::ranges::any_of(m_found, [&](const auto& found) {
      return found.second <= warnings && std::ranges::includes(parts, found.first);
    });
  }

  // Half of the list is enough for what needs installing.
  bool is_needless(const Plan& plan, const Change* further) const {
    const bool needs = !is_ready(plan) || (further != nullptr && needs_something(*further));
    const auto installs = [](const Fix& fix) { return !fix.needs.empty() && fix.left.empty(); };
    const auto installing = static_cast<size_t>(std::ranges::count_if(m_remedies.fixes, installs));
    return (needs && installing * 2 >= m_scope.most_fixes) || is_outdone(parts_of(plan, further), 0);
  }

  void try_change(const Entry& entry, int priority) {
    const Node& parent = *entry.node;
    Plan plan = parent.plan.with(entry.change);
    std::set<std::string> signature;
    for (const auto& change : plan.changes) signature.insert(change.part + change.label + change.text);
    if (!m_seen.insert(std::move(signature)).second) return;
    const auto node = std::make_shared<Node>(assess(std::move(plan), parent.cost + entry.change.cost));
    const auto& findings = node->verdict.findings;
    const bool stays = find_finding(findings, entry.target) != nullptr;
    if (!stays && node->errors > 0) note_conflict(findings.front());
    const bool is_in_vain = stays && findings.size() >= parent.verdict.findings.size();
    if (is_in_vain && (node->errors == 0 || needs_something(entry.change))) return;

    const std::string lost =
        lost_by_default(parent.verdict.configurations.front(), node->verdict.configurations.front());
    const bool is_swap = !entry.change.place.empty() || !entry.change.release.empty();
    const int surcharge = is_swap && !lost.empty() ? cost::k_loss : 0;
    if (surcharge > 0) node->plan.changes.back().gives_up = lost;
    node->cost += surcharge;
    queue(node, priority + surcharge, stays ? k_patience : 0);
    // Of equal ones, a plan that works need not wait for the others to be judged.
    if (surcharge == 0 && findings.empty() && node->verdict.build != Result::unknown) accept(node);
  }

  // An error that the cure of another has brought.
  void note_conflict(const Finding& finding) {
    if (m_remedies.conflict.size() < k_most_in_conflict && !is_original(finding.rule) &&
        m_conflicting.insert(finding.rule).second)
      m_remedies.conflict.push_back(finding.cause);
  }

  void queue(const std::shared_ptr<Node>& node, int priority, int delay) {
    const size_t warnings = node->verdict.findings.size();
    if (node->errors == 0 && (m_root->errors > 0 || warnings < m_root->verdict.findings.size())) {
      // That nothing is known against a change is worth less than knowing that it works.
      const size_t doubts = warnings + (node->verdict.build == Result::unknown ? 1 : 0);
      m_queue.emplace(priority + cost::k_warning * static_cast<int>(doubts), Entry{Entry::Task::accept, node});
    }
    if (warnings > 0) m_queue.emplace(priority + delay, Entry{Entry::Task::expand, node});
  }

  std::vector<Change> changes_for(const Fault& fault) const {
    std::vector<Change> changes;
    const auto add = [&](std::vector<Change> more) { std::ranges::move(more, std::back_inserter(changes)); };
    // A machine that a change has broken is not to be mended by undoing that change.
    if (fault.finding.rung && !is_original(fault.finding.rule)) return changes;
    if (has(m_scope.parts, "flags")) add(remedies_for(fault));
    if (has(m_scope.parts, "arch")) add(other_archs(fault));
    for (const auto& part : parts_behind(fault)) {
      if (!has(m_scope.parts, part) || fault.plan.changes_part(part)) continue;
      add(installed(m_world, fault.facts, part));
      if (m_scope.may_install) add(installable(m_world, fault.facts, part));
    }
    std::erase_if(changes, [&](const Change& change) {
      return fault.plan.changes_part(change.part) || is_in_use(change, fault.facts) ||
             (!m_scope.may_install && needs_something(change));
    });
    return changes;
  }

  // An error has to go, so it is enough to start from the first. Any of the warnings may be the one that can be cured.
  void expand(const std::shared_ptr<Node>& node, int priority) {
    const Plan& plan = node->plan;
    const World world = plan.in(m_world);
    const auto configurations = resolve(world, plan.judged.command, plan.substitute).configurations;
    for (const auto& finding : node->verdict.findings) {
      const auto is_about = [&](const FactSet& facts) {
        return std::all_of(finding.facts.begin(), finding.facts.end(), [&](const auto& entry) {
          return !facts.knows(entry.first) || facts.find(entry.first)->value == entry.second->value;
        });
      };
      const auto about = std::ranges::find_if(configurations, is_about);
      Fault fault{world, plan, finding, configurations,
                  about == configurations.end() ? configurations.front() : *about};
      fault.facts.fill_from(finding.facts);
      for (const auto& device : node->verdict.devices) {
        if (device.run != Result::ok) fault.facts.fill_from(facts_in(device.facts, {"device.vendor"}));
      }
      for (auto& change : changes_for(fault)) {
        const int place = priority + change.cost;
        m_queue.emplace(place, Entry{Entry::Task::try_change, node, std::move(change), finding.rule});
      }
      if (node->errors > 0) break;
    }
  }

  void accept(const std::shared_ptr<Node>& node) {
    if (!m_decided.insert(node).second || is_outdone(parts_of(node->plan), node->verdict.findings.size())) return;
    if (is_ready(node->plan) && m_scope.confirm) {
      if (++m_confirmed > k_most_confirmed) return;
      const auto real = std::make_shared<Node>(node_of(node->plan, node->cost, m_scope.confirm(node->plan.command)));
      if (real->errors > 0 || real->verdict.findings.size() > node->verdict.findings.size())
        return queue(real, node->cost, 0);
      *node = *real;
    }
    const Fix& fix = m_remedies.fixes.emplace_back(offer_of(*node));
    m_found.emplace_back(parts_of(node->plan), fix.left.size());
    m_ceiling = m_remedies.fixes.size() == m_scope.most_fixes ? 0 : std::min(m_ceiling, ceiling_after(fix));
  }

  Fix offer_of(const Node& node) {
    const auto works = [&](const Plan& plan) {
      const Node other = assess(plan, 0);
      return other.errors == 0 && other.verdict.findings.size() <= node.verdict.findings.size();
    };
    Fix fix = offer(m_world, m_used, m_root->plan, node.plan, works);
    fix.left = node.verdict.findings;
    for (auto& finding : fix.left) finding.configurations.clear();
    fix.build = node.verdict.build;
    fix.run = node.verdict.run;
    fix.cost = node.cost + cost::k_warning * static_cast<int>(fix.left.size());
    return fix;
  }

  const std::span<const World> m_worlds;
  const World& m_world;
  const SearchScope& m_scope;
  FactSet m_used;  // The first configuration of the unchanged command.
  FactSet m_host;
  const std::shared_ptr<Node> m_root = std::make_shared<Node>();
  std::multimap<int, Entry> m_queue;  // Equal priorities keep their order.
  std::set<std::set<std::string>> m_seen;
  std::set<std::shared_ptr<Node>> m_decided;
  std::vector<std::pair<std::set<std::string>, size_t>> m_found;  // The parts and the warnings of each fix.
  std::set<std::string> m_conflicting;
  int m_ceiling = std::numeric_limits<int>::max();
  size_t m_judged = 0;
  size_t m_confirmed = 0;
  Remedies m_remedies;
};

}  // namespace

Remedies find_fixes(std::span<const World> worlds, const Job& job, const SearchScope& scope) {
  return Search(worlds, scope).run(job);
}

}  // namespace syclcheck

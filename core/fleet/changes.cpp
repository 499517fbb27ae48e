#include "core/fleet/changes.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/command/options.hpp"
#include "core/fleet/facets.hpp"
#include "core/judge/selection.hpp"
#include "core/render/ladder.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

using Labeller = std::function<std::string(const FactSet&)>;

std::vector<PartChange::Detail> details_between(const FactSet& before, const FactSet& after) {
  FactSet all = before;
  all.fill_from(after);
  std::vector<PartChange::Detail> details;
  for (const auto& [fact, known] : all) {
    if (before.text(fact) != after.text(fact))
      details.push_back({std::string(info(fact).name), before.text(fact), after.text(fact)});
  }
  return details;
}

Labeller by_fact(Fact fact) {
  return [fact](const FactSet& facts) { return facts.text(fact); };
}

// A list of things of one kind, such as the toolkits.
struct EntryKind {
  const char* part;
  std::vector<FactSet>& (*list)(Inventory&);
  Fact identity;
  Labeller
      kin;  // Of those that lost their identity, as an upgraded toolkit does its path: which may be the same thing.
  Labeller label;
  bool is_toolchain;
};

class Comparer {
 public:
  Comparer(const Subject& before, const Subject& after)
      : m_before(before), m_after(after), m_old(before.inventory), m_new(after.inventory) {}

  void compare_group(const char* part, FactSet& (*set)(Inventory&), const Strings& prefixes, const Labeller& label) {
    const auto group_of = [&](Inventory& inventory) {
      FactSet group;
      for (const auto& prefix : prefixes) group.override_with(facts_in(set(inventory), {prefix}));
      return group;
    };
    const FactSet before = group_of(m_old);
    const FactSet after = group_of(m_new);
    add({part, label(before), label(after), details_between(before, after), [=](Subject& subject, bool undo) {
           for (const auto& prefix : prefixes) set(subject.inventory).erase_group(prefix);
           set(subject.inventory).override_with(undo ? before : after);
         }});
  }

  void compare_entries(const EntryKind& kind) {
    std::vector<FactSet> gone = kind.list(m_old);
    std::vector<FactSet> come = kind.list(m_new);
    for (const Labeller& key : {by_fact(kind.identity), kind.label, kind.kin}) {
      std::multimap<std::string, FactSet> waiting;
      for (auto& entry : std::exchange(come, {})) waiting.emplace(key(entry), std::move(entry));
      std::erase_if(gone, [&](const FactSet& before) {
        const auto after = waiting.lower_bound(key(before));
        if (after == waiting.end() || after->first != key(before)) return false;
        add_entry(kind, before, waiting.extract(after).mapped());
        return true;
      });
      for (auto& entry : waiting) come.push_back(std::move(entry.second));
    }
    for (const auto& before : gone) add_entry(kind, before, {});
    for (const auto& after : come) add_entry(kind, {}, after);
  }

  void compare_variables() {
    Environment all = m_old.environment;
    all.insert(m_new.environment.begin(), m_new.environment.end());
    for (const auto& entry : all) {
      const std::string name = entry.first;
      const auto setting = [&](const Environment& set) { return set.contains(name) ? name + "=" + set.at(name) : ""; };
      add({"variable",
           setting(m_old.environment),
           setting(m_new.environment),
           {},
           [name, &before = m_before, &after = m_after](Subject& subject, bool undo) {
             const Environment& wanted = (undo ? before : after).inventory.environment;
             subject.inventory.environment.erase(name);
             if (wanted.contains(name)) subject.inventory.environment[name] = wanted.at(name);
           }});
    }
  }

  void compare_workloads() {
    if (workload_to_json(m_before.workload) == workload_to_json(m_after.workload)) return;
    const auto label = [](const Workload& workload) {
      Strings lines;
      for (const auto& job : workload.jobs)
        add_once(lines, dry_run_key(job.command, guess_family(job.command.program), {}));
      if (!workload.project.empty()) lines.push_back("--for " + workload.project);
      if (workload.require_device) lines.emplace_back("--require-device");
      for (const auto& waiver : workload.waivers) lines.push_back("--ignore " + waiver.rule);
      return join(lines, "; ");
    };
    add({"builds",
         label(m_before.workload),
         label(m_after.workload),
         {},
         [&before = m_before, &after = m_after](Subject& subject, bool undo) {
           const Subject& wanted = undo ? before : after;
           subject.workload = wanted.workload;
           subject.inventory.dry_runs.insert(wanted.inventory.dry_runs.begin(), wanted.inventory.dry_runs.end());
         }});
  }

  std::vector<PartChange> take() { return std::move(m_changes); }

 private:
  void add(PartChange change) {
    if (!change.details.empty() || change.before != change.after) m_changes.push_back(std::move(change));
  }

  void add_entry(const EntryKind& kind, const FactSet& before, const FactSet& after) {
    const auto label = [&](const FactSet& entry) {
      const std::string text = entry.empty() ? "" : kind.label(entry);
      return text.empty() && !entry.empty() ? entry.text(kind.identity) : text;
    };
    const auto apply = [list = kind.list, before, after](Subject& subject, bool undo) {
      std::vector<FactSet>& entries = list(subject.inventory);
      auto place = std::ranges::find_if(
          entries, [&](const FactSet& entry) { return details_between(entry, undo ? after : before).empty(); });
      if (place != entries.end()) place = entries.erase(place);
      if (!(undo ? before : after).empty()) entries.insert(place, undo ? before : after);
    };
    const bool replaced = !before.empty() && !after.empty();
    add({kind.part, label(before), label(after),
         replaced ? details_between(before, after) : std::vector<PartChange::Detail>(), apply, kind.is_toolchain});
  }

  const Subject& m_before;
  const Subject& m_after;
  Inventory m_old;
  Inventory m_new;
  std::vector<PartChange> m_changes;
};

template <auto member>
std::vector<FactSet>& entries_in(Inventory& inventory) {
  return inventory.*member;
}

template <auto member>
std::vector<FactSet>& runtime_entries_in(Inventory& inventory) {
  return inventory.runtime.*member;
}

std::string validation_label(const FactSet& record) {
  return (record.knows(Fact::validation_error) ? "failed: " : "passed: ") + record.text(Fact::validation_flags);
}

}  // namespace

std::vector<PartChange> changes_between(const Subject& before, const Subject& after) {
  Comparer comparer(before, after);
  const auto system = [](Inventory& inventory) -> FactSet& { return inventory.system; };
  const auto drivers = [](Inventory& inventory) -> FactSet& { return inventory.runtime.drivers; };
  const Labeller none = [](const FactSet& /*facts*/) { return ""; };
  comparer.compare_group("os", system, {"os."}, system_label);
  comparer.compare_group("system", system, {"system.", "glibc.", "msvc."}, by_fact(Fact::system_kernel));
  comparer.compare_group("ocloc", system, {"ocloc."}, by_fact(Fact::ocloc_path));
  comparer.compare_group("nvidia-driver", drivers, {"nvidia."}, nvidia_driver_label);
  comparer.compare_group("intel-driver", drivers, {"intel."}, intel_driver_label);
  comparer.compare_group("level-zero", drivers, {"level_zero."}, by_fact(Fact::level_zero_version));
  comparer.compare_group("other-drivers", drivers, {"opencl.", "hip.", "drivers."}, none);
  const std::vector<EntryKind> kinds{
      {"compiler", entries_in<&Inventory::compilers>, Fact::compiler_path, by_fact(Fact::compiler_family),
       compiler_label, true},
      {"cuda", entries_in<&Inventory::cuda>, Fact::cuda_path, none, toolkit_label, true},
      {"rocm", entries_in<&Inventory::rocm>, Fact::rocm_path, none, toolkit_label, true},
      {"gcc", entries_in<&Inventory::gcc>, Fact::gcc_path, none, by_fact(Fact::gcc_version), true},
      {"device", runtime_entries_in<&Runtime::devices>, Fact::device_pci_address, by_fact(Fact::device_vendor),
       device_label, false},
      {"sycl-runtime", runtime_entries_in<&Runtime::sycl>, Fact::runtime_library, none, by_fact(Fact::runtime_library),
       false},
      {"validation", entries_in<&Inventory::validations>, Fact::validation_flags, by_fact(Fact::validation_flags),
       validation_label, false}};
  for (const auto& kind : kinds) comparer.compare_entries(kind);
  comparer.compare_variables();
  comparer.compare_workloads();
  return comparer.take();
}

}  // namespace syclcheck

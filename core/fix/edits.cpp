#include "core/fix/edits.hpp"

#include <array>

#include "core/fix/arguments.hpp"
#include "core/fix/packages.hpp"
#include "core/judge/devices.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

// The first of each generation, which every toolkit and compiler that knows the generation has.
constexpr auto k_baselines = std::to_array<unsigned>({50, 60, 70, 75, 80, 90, 100, 120});
constexpr unsigned k_highest_floor = 80;
constexpr int k_most_ceilings = 3;

// Orders NVIDIA's architectures: sm_90a lies just above sm_90. 0 for any other name.
unsigned height_of(const std::string& arch) {
  const auto number = Version::parse(capture(arch, R"(\Asm_(\d{2,3})[af]?\z)"));
  return number ? 2 * (*number)[0] + (std::isalpha(arch.back()) != 0 ? 1 : 0) : 0;
}

// Nothing if one names an unknown fact.
std::optional<Strings> render_all(const std::vector<Message>& words, const FactSet& facts) {
  Strings rendered;
  for (const auto& word : words) rendered.push_back(word.render(facts));
  return has(rendered, "") ? std::nullopt : std::optional(rendered);
}

std::optional<Change> edit_of(const Remedy& remedy, const Fault& fault) {
  const auto remove = render_all(remedy.remove, fault.facts);
  const auto add = render_all(remedy.add, fault.facts);
  const std::string target = remedy.target ? remedy.target->render(fault.facts) : "";
  if (!remove || !add || (remedy.target && target.empty())) return std::nullopt;
  Change change;
  change.edit = [=, old = fault.facts.text(Fact::target_name)](Strings& arguments) {
    if (!target.empty()) replace_target(arguments, old, target);
    replace_flags(arguments, *remove, *add);
  };
  if (!change.describe_edit(fault.plan.command.arguments)) return std::nullopt;
  change.part = change.text;
  change.steps = remedy.steps;
  if (remedy.gives_up) change.gives_up = remedy.gives_up->render(fault.facts);
  change.cost = change.gives_up.empty() ? cost::k_flag : cost::k_loss;
  return change;
}

class ArchChanges {
 public:
  ArchChanges(const Fault& fault, std::string kind) : m_fault(fault), m_kind(std::move(kind)) {
    for (const auto& facts : fault.configurations) {
      if (facts.text(Fact::target_kind) != m_kind) continue;
      if (facts.knows(Fact::arch_name)) add_once(m_archs, facts.text(Fact::arch_name));
      m_given = facts.is(Fact::arch_given);
    }
    for (const auto& device : devices_of(fault.world)) {
      if (device.knows(Fact::device_arch) && serves(m_kind, device.text(Fact::device_vendor)))
        add_once(m_devices, loaded_arch(device));
    }
  }

  std::vector<Change> all() {
    add_devices();
    const unsigned at_fault = height_of(m_fault.facts.text(Fact::arch_name));
    auto below = std::ranges::find_if(k_baselines, [&](unsigned baseline) { return 2 * baseline >= at_fault; });
    for (int count = 0; m_given && count < k_most_ceilings && below != k_baselines.begin(); ++count)
      add_ceiling(*--below);
    for (const unsigned baseline : k_baselines) {
      if (at_fault > 0 && 2 * baseline > at_fault && baseline <= k_highest_floor) add_floor(baseline);
    }
    return std::move(m_changes);
  }

 private:
  void add(const std::string& part, const Strings& archs, int price, std::string gives_up) {
    Change change{part, join(archs, " "), price};
    change.edit = [=, facts = m_fault.facts, kind = m_kind](Strings& words) { set_archs(words, facts, kind, archs); };
    change.gives_up = std::move(gives_up);
    change.steps = m_fault.facts.text(Fact::target_pipeline) == "dpcpp" ? "both" : "compile";
    if (change.describe_edit(m_fault.plan.command.arguments)) m_changes.push_back(std::move(change));
  }

  // A user who names no architecture has asked for none but that of the machine.
  void add_devices() {
    if (m_devices.empty() || (m_given && m_fault.finding.stage != Stage::run)) return;
    Strings archs = m_given ? m_archs : Strings();
    for (const auto& arch : m_devices) add_once(archs, arch);
    if (m_given || m_archs.empty()) return add("arch", archs, cost::k_flag, "");
    add("arch", archs, cost::k_compiler,
        "GPUs older than " + join(m_devices, " and ") + ", of which there is none here.");
  }

  // The architectures, with `bound` in the place of those that `is_beyond` it, which are added to `lost`.
  template <typename Test>
  Strings bounded(const std::string& bound, const Test& is_beyond, Strings& lost) const {
    Strings archs;
    for (const auto& arch : m_archs) {
      const bool beyond = is_beyond(height_of(arch), height_of(bound));
      add_once(archs, beyond ? bound : arch);
      if (beyond) lost.push_back(arch);
    }
    return archs;
  }

  void add_ceiling(unsigned baseline) {
    const std::string bound = "sm_" + std::to_string(baseline);
    Strings lost;
    const Strings archs = bounded(bound, std::greater(), lost);
    add("newest arch", archs, cost::k_loss,
        "Code tuned for " + join(lost, " and ") + ", and the instructions that came after " + bound +
            ". The program still runs there, from the PTX of " + bound + ".");
  }

  void add_floor(unsigned baseline) {
    const std::string bound = "sm_" + std::to_string(baseline);
    Strings lost;
    const Strings archs = bounded(bound, std::less(), lost);
    const auto is_older = [&](const std::string& arch) { return height_of(arch) < 2 * baseline; };
    if (lost.empty() || std::ranges::any_of(m_devices, is_older)) return;
    add("oldest arch", archs, m_given && m_devices.empty() ? cost::k_lost_devices : cost::k_loss,
        "GPUs older than " + bound + ", such as " + lost.front() + ".");
  }

  const Fault& m_fault;
  const std::string m_kind;
  Strings m_archs;
  bool m_given = false;
  Strings m_devices;
  std::vector<Change> m_changes;
};

}  // namespace

std::vector<Change> remedies_for(const Fault& fault) {
  std::vector<Change> changes;
  const Finding& finding = fault.finding;
  const auto add_need = [&](const std::string& needs) {
    changes.push_back({.part = finding.rule, .cost = cost::k_install, .needs = needs, .cures = finding.rule});
  };
  for (const auto& remedy : fault.world.knowledge.find_rule(finding.rule)->detail->remedies) {
    if (remedy.when.evaluate(fault.facts) != Truth::yes) continue;
    if (!remedy.install.empty()) {
      add_need(installation(fault.world, remedy.install, {}, {}));
    } else if (auto change = edit_of(remedy, fault)) {
      changes.push_back(std::move(*change));
    }
  }
  // No command mends a machine.
  if (finding.rung && finding.severity == Severity::error) add_need(finding.fix);
  return changes;
}

std::string lost_by_default(const JudgedConfiguration& before, const JudgedConfiguration& after) {
  const auto oldest = [](const JudgedConfiguration& configuration) {
    const Strings archs = capture_all(join(configuration.targets, " "), R"((sm_\w+))");
    return archs.empty() ? std::string() : std::ranges::min(archs, {}, height_of);
  };
  const std::string old = oldest(before);
  const std::string now = oldest(after);
  if (old.empty() || height_of(now) <= height_of(old)) return {};
  return "GPUs older than " + now + ", which is now the default architecture in the place of " + old + ".";
}

std::vector<Change> other_archs(const Fault& fault) {
  const std::string kind = fault.facts.text(Fact::target_kind);
  const bool by_rule = fault.rests_on({"arch.", "image.", "target.accepted"});
  return one_of(kind, {"nvptx", "amdgcn"}) && by_rule ? ArchChanges(fault, kind).all() : std::vector<Change>();
}

}  // namespace syclcheck

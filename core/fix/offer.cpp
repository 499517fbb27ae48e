#include "core/fix/offer.hpp"

#include "core/fix/cmake_form.hpp"
#include "core/fix/packages.hpp"
#include "core/fix/swaps.hpp"

namespace syclcheck {
namespace {

// "12.0 to 12.9": the releases round the one of plan.changes[index] that work as well.
std::string working_range(std::vector<Change> releases, Plan plan, size_t index,
                          const std::function<bool(const Plan&)>& works) {
  std::ranges::sort(releases, std::less<>(), [](const Change& change) { return Version::parse(change.release); });
  const auto serves = [&](const Change& other) {
    plan.changes[index].assume = other.assume;
    return works(plan);
  };
  const auto own = std::ranges::find(releases, plan.changes[index].release, &Change::release);
  const auto end = std::find_if_not(own + 1, releases.end(), serves);
  const auto first = std::find_if_not(std::make_reverse_iterator(own), releases.rend(), serves).base();
  if (end == releases.end()) return first->release + " or newer";
  return first + 1 == end ? first->release : first->release + " to " + std::prev(end)->release;
}

std::string sentence_of(const Change& change) {
  if (change.steps.empty()) return change.text + ".";
  return change.text + (change.steps == "both" ? " (compile and link)." : " (" + change.steps + " only).");
}

void add_module(const World& world, const std::string& place, Strings& modules) {
  for (const auto& entry : world.inventory.system.list(Fact::system_modules)) {
    const size_t sign = entry.find('=');
    if ((place + "/").starts_with(entry.substr(sign + 1) + "/")) return add_once(modules, entry.substr(0, sign));
  }
}

}  // namespace

Fix offer(const World& world, const FactSet& used, const Plan& unchanged, const Plan& plan,
          const std::function<bool(const Plan&)>& works) {
  Fix fix{plan.command};
  fix.cmake = cmake_form(unchanged.command, plan.command, used);
  for (size_t index = 0; index < plan.changes.size(); ++index) {
    const Change& change = plan.changes[index];
    if (!change.release.empty()) {
      const std::string range = working_range(installable(world, change.used, change.part), plan, index, works);
      fix.needs.push_back(installation(world, package_of(change.used, change.part), change.release, range));
    }
    if (!change.needs.empty()) fix.needs.push_back(change.needs);
    if (!change.text.empty()) fix.changes.push_back(sentence_of(change));
    if (!change.gives_up.empty()) fix.gives_up.push_back(change.gives_up);
    if (!change.place.empty() || !change.release.empty()) fix.parts.push_back(change.label);
    if (!change.place.empty()) add_module(world, change.place, fix.modules);
  }
  return fix;
}

}  // namespace syclcheck

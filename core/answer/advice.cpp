#include "core/answer/advice.hpp"

#include "core/fix/search.hpp"

namespace syclcheck {

bool seeks_advice(const Knowledge& knowledge, const Finding& finding) {
  return finding.severity != Severity::note && !knowledge.find_rule(finding.rule)->detail->try_another.empty();
}

void add_advice(const World& world, const Job& job, Verdict& verdict) {
  if (world.inventory.cuda.empty() && world.inventory.gcc.empty()) return;
  SearchScope scope{.parts = {"cuda", "gcc"}, .may_install = false, .most_fixes = 1};
  std::vector<Finding*> curable;
  for (auto& finding : verdict.findings) {
    if (seeks_advice(world.knowledge, finding)) {
      curable.push_back(&finding);
    } else if (finding.severity != Severity::note) {
      scope.tolerated.push_back(finding.rule);
    }
  }
  if (curable.empty()) return;
  for (const auto& fix : find_fixes({&world, 1}, job, scope).fixes) {
    for (Finding* finding : curable) {
      if (find_finding(fix.left, finding->rule) == nullptr)
        finding->fix +=
            " " + join(fix.changes, " ") + (fix.gives_up.empty() ? "" : " That gives up " + join(fix.gives_up, " "));
    }
  }
}

}  // namespace syclcheck

#pragma once

#include <functional>

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// Whether a rule's step is part of what is being judged.
enum class Reach : std::uint8_t {
  no,
  yes,
  at_later_link,  // The command only compiles, and the fault will show at a link that we do not see.
};

// Runs the rules that `reach` admits over one configuration, and adds what they find to `verdict`. Throws
// InputError past the world's deadline.
void evaluate_rules(const World& world, const FactSet& facts, const std::function<Reach(const Rule&)>& reach,
                    Verdict& verdict);

Finding worded_finding(const Rule& rule, const Message& cause, const Message& fix, const FactSet& facts);

// Makes the finding a note if its rule is waived.
void apply_waiver(const Waivers& waivers, Finding& finding);

// What the findings of one stage amount to, before any missing fact is counted.
Result result_of(const std::vector<Finding>& findings, Stage stage);

}  // namespace syclcheck

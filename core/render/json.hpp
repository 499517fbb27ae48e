#pragma once

#include "core/judge/verdict.hpp"
#include "core/util/json.hpp"

namespace syclcheck {

inline constexpr int k_verdict_version = 1;

// schemas/verdict.schema.json. `inventory` supplies the probes' outcomes and, for a whole machine, what is installed.
std::string verdict_as_json_line(const Verdict& verdict, const Inventory& inventory);
Json verdict_to_json(const Verdict& verdict, const Inventory& inventory);
Json edition_to_json(const Edition& edition);
Json fix_to_json(const Fix& fix);

// schemas/rules.schema.json.
Json rules_to_json(const std::vector<const Rule*>& rules);

}  // namespace syclcheck

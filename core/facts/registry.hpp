#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/util/strings.hpp"

namespace syclcheck {

enum class Fact : std::uint16_t {
#define FACT(id, name, type, choices, meaning) id,
#include "core/facts/registry.def"
#undef FACT
};

inline constexpr size_t k_fact_count =
    std::initializer_list<Fact>{
#define FACT(id, name, type, choices, meaning) Fact::id,
#include "core/facts/registry.def"
#undef FACT
    }
        .size();

enum class FactType : std::uint8_t { flag, text, version, list };

struct FactInfo {
  Fact fact;
  std::string_view name;
  FactType type;
  std::string_view choices;  // The values that a text or list may hold, joined by spaces; empty for any.
  std::string_view meaning;
};

std::span<const FactInfo> all_facts();
const FactInfo& info(Fact fact);
std::optional<Fact> find_fact(std::string_view name);
Strings fact_names();
std::string_view name(FactType type);

}  // namespace syclcheck

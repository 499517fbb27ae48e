#pragma once

#include "core/facts/fact_set.hpp"
#include "core/util/json.hpp"

namespace syclcheck {

// A three-valued condition over facts. docs/rules.md gives the syntax. The default one is always true.
class Condition {
 public:
  // Throws InputError for an unknown fact, or an operator or value that does not suit its type.
  static Condition parse(const Json& document);

  Truth evaluate(const FactSet& facts) const;

  // Adds the facts behind the result: those that decided it or, where it is unknown, those that are missing or too
  // vague.
  void explain(const FactSet& facts, std::vector<Fact>& reasons) const;

 private:
  enum class Kind : std::uint8_t { all, any, negation, flag, known, member, compare };

  static Condition parse_test(std::span<const std::string> words);
  void parse_operands(std::span<const std::string> words);
  Truth test(const FactSet& facts) const;

  Kind m_kind = Kind::all;
  std::vector<Condition> m_parts;
  Fact m_fact{};
  Comparison m_comparison = Comparison::equal;
  // What the fact is held against: another fact, a version or words.
  std::optional<Fact> m_other;
  VersionRange m_bound;
  Strings m_words;
};

// Throws InputError, with the nearest name, if there is no such fact.
Fact fact_named(std::string_view name);

}  // namespace syclcheck

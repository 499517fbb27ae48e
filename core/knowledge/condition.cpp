#include "core/knowledge/condition.hpp"

#include <nlohmann/json.hpp>

#include "core/util/error.hpp"

namespace syclcheck {
namespace {

// In the order of Comparison.
constexpr auto k_comparisons = std::to_array<std::string_view>({"<", "<=", "==", "!=", ">=", ">"});

std::string_view operators_for(FactType type) {
  if (type == FactType::list) return "has";
  return type == FactType::version ? "< <= == != >= >" : "== != in";
}

bool is_among(std::string_view word, std::string_view spaced) {
  for (size_t at = spaced.find(word); at != std::string_view::npos; at = spaced.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || spaced[at - 1] == ' ') && (end == spaced.size() || spaced[end] == ' ')) return true;
  }
  return false;
}

void check_choices(Fact fact, const Strings& words) {
  const std::string_view choices = info(fact).choices;
  for (const auto& word : words) {
    if (choices.empty() || is_among(word, choices)) continue;
    throw InputError(std::string(info(fact).name) + " is never '" + printable(word) + "'." +
                     suggestion(word, split(choices, " ")));
  }
}

}  // namespace

Fact fact_named(std::string_view name) {
  const auto fact = find_fact(name);
  if (!fact) throw InputError("'" + printable(name) + "' is not a fact." + suggestion(name, fact_names()));
  return *fact;
}

Condition Condition::parse(const Json& document) {
  if (document.is_string()) {
    try {
      return parse_test(split(document.get_ref<const std::string&>(), " ,"));
    } catch (const InputError& error) {
      throw InputError("in the condition " + printable(document.dump()) + ": " + error.what());
    }
  }
  Condition condition;
  if (document.is_array()) {
    condition.m_parts.reserve(document.size());
    for (const auto& part : document) condition.m_parts.push_back(parse(part));
    return condition;
  }
  // The schema has made sure that this is a table of all, any and not. Several of them must all hold.
  for (const auto& [key, value] : document.items()) {
    Condition part = parse(key == "not" ? Json::array({value}) : value);
    if (key != "all") part.m_kind = key == "any" ? Kind::any : Kind::negation;
    if (document.size() == 1) return part;
    condition.m_parts.push_back(std::move(part));
  }
  return condition;
}

Condition Condition::parse_test(std::span<const std::string> words) {
  while (words.size() > 2 && words[0] == "not" && words[1] == "not") words = words.subspan(2);
  Condition condition;
  if (words.size() > 1 && words[0] == "not") {
    condition.m_kind = Kind::negation;
    condition.m_parts.push_back(parse_test(words.subspan(1)));
    return condition;
  }
  if (words.size() == 2 && words[0] == "known") {
    condition.m_kind = Kind::known;
    condition.m_fact = fact_named(words[1]);
    return condition;
  }
  condition.m_fact = fact_named(words.empty() ? std::string_view() : words[0]);
  if (info(condition.m_fact).type == FactType::flag) {
    if (words.size() > 1) throw InputError(words[0] + " is a flag: write it alone, or after 'not'");
    condition.m_kind = Kind::flag;
  } else {
    condition.parse_operands(words);
  }
  return condition;
}

void Condition::parse_operands(std::span<const std::string> words) {
  const FactType type = info(m_fact).type;
  const std::string_view operators = operators_for(type);
  if (words.size() < 3 || !is_among(words[1], operators) || (words.size() > 3 && !one_of(words[1], {"in", "has"}))) {
    throw InputError(words[0] + " is a " + std::string(name(type)) + ": follow it with one of " +
                     std::string(operators) + " and a value, with spaces between them");
  }
  m_kind = type == FactType::version ? Kind::compare : Kind::member;
  if (const auto* sign = std::ranges::find(k_comparisons, words[1]); sign != k_comparisons.end())
    m_comparison = static_cast<Comparison>(sign - k_comparisons.begin());
  if (words[2].starts_with('$')) {
    m_other = fact_named(words[2].substr(1));
    const FactType wanted = type == FactType::version ? type : FactType::text;
    if (info(*m_other).type != wanted) throw InputError(words[2] + " is not a " + std::string(name(wanted)));
  } else if (type == FactType::version) {
    const auto version = Version::parse(words[2]);
    if (!version) throw InputError("'" + printable(words[2]) + "' is not a version");
    m_bound = VersionRange::exactly(*version);
  } else {
    m_words.assign(words.begin() + 2, words.end());
    check_choices(m_fact, m_words);
  }
}

Truth Condition::test(const FactSet& facts) const {
  const FactValue* known = facts.find(m_fact);
  const FactValue* other = m_other ? facts.find(*m_other) : nullptr;
  if (m_kind == Kind::known) return truth(known != nullptr);
  if (known == nullptr || (m_other && other == nullptr)) return Truth::unknown;
  if (m_kind == Kind::flag) return truth(std::get<bool>(known->value));
  if (m_kind == Kind::compare) {
    return compare(std::get<VersionRange>(known->value), m_comparison,
                   other != nullptr ? std::get<VersionRange>(other->value) : m_bound);
  }
  const auto wanted = [&](const std::string& word) {
    return other != nullptr ? word == std::get<std::string>(other->value) : has(m_words, word);
  };
  const auto* list = std::get_if<Strings>(&known->value);
  const bool found = list != nullptr ? std::ranges::any_of(*list, wanted) : wanted(std::get<std::string>(known->value));
  return truth(found != (m_comparison == Comparison::unequal));
}

Truth Condition::evaluate(const FactSet& facts) const {
  if (m_kind == Kind::negation) return negate(m_parts.front().evaluate(facts));
  if (m_kind != Kind::all && m_kind != Kind::any) return test(facts);
  const Truth decisive = truth(m_kind == Kind::any);
  Truth result = negate(decisive);
  for (auto part = m_parts.begin(); part != m_parts.end() && result != decisive; ++part) {
    result = m_kind == Kind::any ? either(result, part->evaluate(facts)) : both(result, part->evaluate(facts));
  }
  return result;
}

void Condition::explain(const FactSet& facts, std::vector<Fact>& reasons) const {
  const Truth result = evaluate(facts);
  for (const auto& part : m_parts) {
    if (m_kind == Kind::negation || part.evaluate(facts) == result) part.explain(facts, reasons);
  }
  if (m_kind == Kind::all || m_kind == Kind::any || m_kind == Kind::negation) return;
  const bool some_missing = !facts.knows(m_fact) || (m_other && !facts.knows(*m_other));
  for (const auto& fact : {std::optional(m_fact), m_other}) {
    if (!fact || has(reasons, *fact)) continue;
    if (facts.knows(*fact) != (result == Truth::unknown && some_missing)) reasons.push_back(*fact);
  }
}

}  // namespace syclcheck

#include "core/facts/fact_set.hpp"

#include <stdexcept>
#include <utility>

namespace syclcheck {

std::string display(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* range = std::get_if<VersionRange>(&value)) return range->text();
  if (const auto* list = std::get_if<Strings>(&value)) return join(*list, ", ");
  return std::get<std::string>(value);
}

FactSet& FactSet::operator=(FactSet&& other) noexcept {
  m_facts = std::exchange(other.m_facts, {});
  m_known = std::exchange(other.m_known, {});
  m_before = std::exchange(other.m_before, {});
  return *this;
}

void FactSet::put(Fact fact, std::shared_ptr<const FactValue> value) {
  const auto place = m_facts.begin() + static_cast<std::ptrdiff_t>(place_of(fact));
  if (knows(fact)) {
    place->second = std::move(value);
    return;
  }
  m_facts.emplace(place, fact, std::move(value));
  m_known[word_of(fact)] |= bit_of(fact);
  for (size_t word = word_of(fact) + 1; word < k_words; ++word) ++m_before[word];
}

void FactSet::index() {
  m_known = {};
  for (const auto& entry : m_facts) m_known[word_of(entry.first)] |= bit_of(entry.first);
  for (size_t word = 1; word < k_words; ++word)
    m_before[word] = static_cast<std::uint16_t>(m_before[word - 1] + std::popcount(m_known[word - 1]));
}

// From the back, so that each entry moves once.
void FactSet::merge(const FactSet& other, bool overrides) {
  size_t own = m_facts.size();
  size_t added = 0;
  for (const auto& [fact, value] : other.m_facts) {
    if (!knows(fact)) ++added;
    if (knows(fact) && overrides) m_facts[place_of(fact)].second = value;
  }
  if (added == 0) return;
  m_facts.resize(own + added);
  for (auto next = other.m_facts.rbegin(); added > 0; ++next) {
    if (knows(next->first)) continue;
    for (; own > 0 && m_facts[own - 1].first > next->first; --own)
      m_facts[own + added - 1] = std::move(m_facts[own - 1]);
    m_facts[own + --added] = *next;
  }
  index();
}

void FactSet::set(Fact fact, Value value, std::string origin) {
  if (value.index() != static_cast<size_t>(info(fact).type)) {
    throw std::logic_error("wrong type for the fact " + std::string(info(fact).name));
  }
  put(fact, std::make_shared<const FactValue>(FactValue{std::move(value), std::move(origin)}));
}

void FactSet::set_text(Fact fact, std::string_view text, std::string origin) {
  if (!text.empty()) set(fact, std::string(text), std::move(origin));
}

void FactSet::set_version(Fact fact, std::string_view text, std::string origin) {
  if (auto range = VersionRange::parse(text)) set(fact, std::move(*range), std::move(origin));
}

void FactSet::copy(Fact fact, const FactSet& source, Fact from) {
  if (source.knows(from)) put(fact, source.m_facts[source.place_of(from)].second);
}

void FactSet::erase(Fact fact) {
  if (std::erase_if(m_facts, [&](const Entry& entry) { return entry.first == fact; }) > 0) index();
}

void FactSet::erase_group(std::string_view prefix) {
  if (std::erase_if(m_facts, [&](const Entry& entry) { return info(entry.first).name.starts_with(prefix); }) > 0)
    index();
}

Truth FactSet::flag(Fact fact) const {
  const auto* found = find(fact);
  return found != nullptr ? truth(std::get<bool>(found->value)) : Truth::unknown;
}

std::string FactSet::text(Fact fact) const {
  const auto* found = find(fact);
  return found != nullptr ? display(found->value) : std::string();
}

VersionRange FactSet::version(Fact fact) const {
  const auto* found = find(fact);
  return found != nullptr ? std::get<VersionRange>(found->value) : VersionRange();
}

Strings FactSet::list(Fact fact) const {
  const auto* found = find(fact);
  return found != nullptr ? std::get<Strings>(found->value) : Strings();
}

std::string FactSet::origin(Fact fact) const {
  const auto* found = find(fact);
  return found != nullptr ? found->origin : std::string();
}

}  // namespace syclcheck

#pragma once

#include <array>
#include <bit>
#include <memory>
#include <variant>

#include "core/facts/registry.hpp"
#include "core/facts/version.hpp"

namespace syclcheck {

// The alternatives are in the order of FactType.
using Value = std::variant<bool, std::string, VersionRange, Strings>;

std::string display(const Value& value);

struct FactValue {
  Value value;
  std::string origin;  // Where it was read: a command, a file, "--assume" or a table.
};

// Facts about one thing: a compiler, a toolkit, a device, or a whole configuration. A fact that is absent is unknown.
// Copies share their values, so they are cheap.
class FactSet {
 public:
  FactSet() = default;
  FactSet(const FactSet&) = default;
  FactSet& operator=(const FactSet&) = default;
  FactSet(FactSet&& other) noexcept { *this = std::move(other); }
  FactSet& operator=(FactSet&& other) noexcept;
  ~FactSet() = default;

  // Throws std::logic_error if the value is not of the fact's registered type.
  void set(Fact fact, Value value, std::string origin);
  // Does nothing for empty text.
  void set_text(Fact fact, std::string_view text, std::string origin);
  // Does nothing unless `text` is a version or a range.
  void set_version(Fact fact, std::string_view text, std::string origin);
  // Gives `fact` the value and origin that `from` has in `source`, if it is known there.
  void copy(Fact fact, const FactSet& source, Fact from);
  void erase(Fact fact);
  // Erases every fact whose name begins with `prefix`.
  void erase_group(std::string_view prefix);

  // Takes the facts of `other`, over its own.
  void override_with(const FactSet& other) { merge(other, true); }
  // Takes those facts of `other` that it lacks.
  void fill_from(const FactSet& other) { merge(other, false); }

  bool empty() const { return m_facts.empty(); }
  bool knows(Fact fact) const { return (m_known[word_of(fact)] & bit_of(fact)) != 0; }
  const FactValue* find(Fact fact) const { return knows(fact) ? m_facts[place_of(fact)].second.get() : nullptr; }

  Truth flag(Fact fact) const;
  bool is(Fact fact) const { return flag(fact) == Truth::yes; }
  bool is_not(Fact fact) const { return flag(fact) == Truth::no; }
  // Any fact as it is shown; empty when unknown.
  std::string text(Fact fact) const;
  // Open at both ends when unknown.
  VersionRange version(Fact fact) const;
  // Empty when unknown.
  Strings list(Fact fact) const;
  std::string origin(Fact fact) const;

  // In the order of the registry. Adding or erasing a fact invalidates these.
  auto begin() const { return m_facts.begin(); }
  auto end() const { return m_facts.end(); }

 private:
  using Entry = std::pair<Fact, std::shared_ptr<const FactValue>>;
  static constexpr size_t k_words = (k_fact_count + 63) / 64;

  static size_t word_of(Fact fact) { return static_cast<size_t>(fact) / 64; }
  static std::uint64_t bit_of(Fact fact) { return std::uint64_t{1} << static_cast<size_t>(fact) % 64; }
  size_t place_of(Fact fact) const {
    return m_before[word_of(fact)] + static_cast<size_t>(std::popcount(m_known[word_of(fact)] & (bit_of(fact) - 1)));
  }
  void put(Fact fact, std::shared_ptr<const FactValue> value);
  void merge(const FactSet& other, bool overrides);
  void index();

  // A verdict looks up thousands of facts, so a bit for each says whether it is here, and the bits below it say where.
  std::vector<Entry> m_facts;
  std::array<std::uint64_t, k_words> m_known{};
  std::array<std::uint16_t, k_words> m_before{};  // How many bits are set in the earlier words.
};

}  // namespace syclcheck

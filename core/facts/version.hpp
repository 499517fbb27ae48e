#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include "core/facts/truth.hpp"

namespace syclcheck {

// Numbers joined by dots (12.4.131) or a date (2022-06-30). A shorter one stands for every version that begins so.
class Version {
 public:
  Version() = default;

  static std::optional<Version> parse(std::string_view text);

  bool empty() const { return m_size == 0; }
  size_t size() const { return m_size; }
  // The number at `index`; 0 past the end.
  std::uint32_t operator[](size_t index) const { return index < m_parts.size() ? m_parts[index] : 0; }
  // As it was written, leading zeros kept.
  const std::string& text() const { return m_text; }
  // The first `count` numbers.
  Version prefix(size_t count) const;

  // A total order for sorting. Conditions use compare(), which knows about intervals.
  bool operator<(const Version& other) const {
    return std::tie(m_parts, m_size) < std::tie(other.m_parts, other.m_size);
  }
  bool operator==(const Version& other) const { return m_parts == other.m_parts && m_size == other.m_size; }

 private:
  std::array<std::uint32_t, 6> m_parts{};  // Zeros after the last.
  std::uint8_t m_size = 0;
  std::string m_text;
};

// What is known of a version: it lies between two bounds, both included. An empty bound is open.
struct VersionRange {
  Version low;
  Version high;

  // "12.4", "12.4..12.6", "13.." or "..11".
  static std::optional<VersionRange> parse(std::string_view text);
  static VersionRange exactly(const Version& version) { return {version, version}; }

  bool is_exact() const { return !low.empty() && low == high; }
  std::string text() const;
  bool operator==(const VersionRange&) const = default;
};

enum class Comparison : std::uint8_t { less, at_most, equal, unequal, at_least, greater };

// Compares at the precision of `bound`: 12.4.131 equals 12.4, and is not greater than 12. Where `value` is too vague
// to tell (12 against 12.4), the answer is unknown.
Truth compare(const VersionRange& value, Comparison comparison, const VersionRange& bound);

// Whether `value` is within `range`, whose bounds are compared at their own precision.
Truth lies_in(const VersionRange& value, const VersionRange& range);

// True only if the comparison surely holds. `bound` is a literal that must parse.
bool surely(const VersionRange& value, Comparison comparison, std::string_view bound);

}  // namespace syclcheck

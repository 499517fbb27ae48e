#include "core/facts/version.hpp"

#include <charconv>

namespace syclcheck {
namespace {

// The orderings that two intervals allow, as a set of bits.
constexpr unsigned k_below = 1;
constexpr unsigned k_same = 2;
constexpr unsigned k_above = 4;

unsigned orderings(const Version& value, const Version& bound) {
  for (size_t i = 0; i < std::min(value.size(), bound.size()); ++i) {
    if (value[i] != bound[i]) return value[i] < bound[i] ? k_below : k_above;
  }
  if (value.size() >= bound.size()) return k_same;
  for (size_t i = value.size(); i < bound.size(); ++i) {
    if (bound[i] != 0) return k_below | k_same | k_above;
  }
  return k_same | k_above;
}

unsigned orderings(const VersionRange& value, const Version& low, const Version& high) {
  const unsigned lowest = value.low.empty() || high.empty() ? k_below : orderings(value.low, high);
  const unsigned highest = value.high.empty() || low.empty() ? k_above : orderings(value.high, low);
  const unsigned ends = lowest | highest;
  return (ends & k_below) != 0 && (ends & k_above) != 0 ? ends | k_same : ends;
}

unsigned accepted(Comparison comparison) {
  switch (comparison) {
    case Comparison::less:
      return k_below;
    case Comparison::at_most:
      return k_below | k_same;
    case Comparison::equal:
      return k_same;
    case Comparison::unequal:
      return k_below | k_above;
    case Comparison::at_least:
      return k_same | k_above;
    case Comparison::greater:
      return k_above;
  }
  return 0;
}

Truth holds_for(unsigned possible, Comparison comparison) {
  if ((possible & accepted(comparison)) == 0) return Truth::no;
  return (possible & ~accepted(comparison)) == 0 ? Truth::yes : Truth::unknown;
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
  const char separator = text.find('-') == 4 ? '-' : '.';
  Version version;
  version.m_text = text;
  const char* at = text.data();
  const char* const end = at + text.size();
  while (version.m_size < version.m_parts.size()) {
    const auto [next, error] = std::from_chars(at, end, version.m_parts[version.m_size++]);
    if (error != std::errc() || (next != end && *next != separator)) break;
    if (next == end) return version;
    at = next + 1;
  }
  return std::nullopt;
}

Version Version::prefix(size_t count) const {
  if (count >= size()) return *this;
  size_t end = 0;
  for (size_t i = 0; i < count; ++i) end = m_text.find_first_of(".-", end + 1);
  return parse(std::string_view(m_text).substr(0, end)).value_or(Version());
}

std::optional<VersionRange> VersionRange::parse(std::string_view text) {
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    const auto version = Version::parse(text);
    return version ? std::optional(exactly(*version)) : std::nullopt;
  }
  const auto bound = [](std::string_view part) { return part.empty() ? Version() : Version::parse(part); };
  const auto low = bound(text.substr(0, dots));
  const auto high = bound(text.substr(dots + 2));
  if (!low || !high || (low->empty() && high->empty())) return std::nullopt;
  return VersionRange{*low, *high};
}

std::string VersionRange::text() const { return is_exact() ? low.text() : low.text() + ".." + high.text(); }

Truth compare(const VersionRange& value, Comparison comparison, const VersionRange& bound) {
  return holds_for(orderings(value, bound.low, bound.high), comparison);
}

Truth lies_in(const VersionRange& value, const VersionRange& range) {
  const auto side = [&](Comparison comparison, const Version& bound) {
    return bound.empty() ? Truth::yes : holds_for(orderings(value, bound, bound), comparison);
  };
  const Truth above = side(Comparison::at_least, range.low);
  return above == Truth::no ? above : both(above, side(Comparison::at_most, range.high));
}

bool surely(const VersionRange& value, Comparison comparison, std::string_view bound) {
  return compare(value, comparison, VersionRange::parse(bound).value()) == Truth::yes;
}

}  // namespace syclcheck

#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace syclcheck {

using Strings = std::vector<std::string>;
using Environment = std::map<std::string, std::string, std::less<>>;

// Splits at any of `separators`; pieces are trimmed and empty ones dropped.
Strings split(std::string_view text, std::string_view separators);
std::string join(const Strings& parts, std::string_view separator);
std::string_view trim(std::string_view text);
// As 0x56a1.
std::string hexadecimal(std::uint32_t number);
std::string lower(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Removes `prefix` from `text` and says whether it was there.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool contains(std::string_view text, std::string_view part);
bool is_ascii(std::string_view text);

template <typename Range, typename Item>
bool has(const Range& range, const Item& item) {
  return std::find(range.begin(), range.end(), item) != range.end();
}

inline bool one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

void add_once(Strings& list, std::string_view item);
void append(Strings& list, const Strings& more);

// The variable's value; empty when it is unset.
std::string variable(const Environment& environment, std::string_view name);

// The candidate with the smallest edit distance to `word`; empty without candidates.
std::string nearest(std::string_view word, const Strings& candidates);

// " Did you mean 'x'?" when a candidate is close to `word`, else the list of candidates if that is short.
std::string suggestion(std::string_view word, const Strings& candidates);

// Replaces control characters and bytes that are not UTF-8, so that text from outside cannot drive a terminal.
std::string printable(std::string_view text);

}  // namespace syclcheck

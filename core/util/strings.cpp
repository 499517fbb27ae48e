#include "core/util/strings.hpp"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/util/json.hpp"

namespace syclcheck {
namespace {

// Counts a swap of two neighbours as one edit, since that is the commonest typing mistake.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> current(b.size() + 1);
  std::iota(previous.begin(), previous.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    current[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], before[j - 2] + 1);
      }
    }
    before.swap(previous);
    previous.swap(current);
  }
  return previous.back();
}

constexpr size_t k_longest_compared_word = 100;

}  // namespace

Strings split(std::string_view text, std::string_view separators) {
  Strings parts;
  while (!text.empty()) {
    const size_t end =
        std::min(separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators), text.size());
    if (const auto part = trim(text.substr(0, end)); !part.empty()) parts.emplace_back(part);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string text;
  for (const auto& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string_view trim(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string hexadecimal(std::uint32_t number) { return fmt::format("{:#x}", number); }

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos && !from.empty(); at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_ascii(std::string_view text) { return (std::reduce(text.begin(), text.end(), 0, std::bit_or()) & 0x80) == 0; }

void add_once(Strings& list, std::string_view item) {
  if (!has(list, item)) list.emplace_back(item);
}

void append(Strings& list, const Strings& more) { list.insert(list.end(), more.begin(), more.end()); }

std::string variable(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? std::string() : found->second;
}

std::string nearest(std::string_view word, const Strings& candidates) {
  const std::string wanted = lower(word.substr(0, k_longest_compared_word));
  const auto best = std::ranges::min_element(candidates, {}, [&](const auto& c) { return edit_distance(wanted, c); });
  return best == candidates.end() ? std::string() : *best;
}

std::string suggestion(std::string_view word, const Strings& candidates) {
  constexpr size_t k_longest_list = 16;
  const std::string best = nearest(word, candidates);
  if (best.empty()) return {};
  const bool close = edit_distance(lower(word.substr(0, k_longest_compared_word)), best) <= (best.size() + 1) / 2;
  if (close || candidates.size() > k_longest_list) return " Did you mean '" + best + "'?";
  return " Valid values: " + join(candidates, ", ") + ".";
}

std::string printable(std::string_view text) {
  // JSON's writer mends the encoding, and is too slow to call for every name.
  std::string result = is_ascii(text) ? std::string(text) : Json::parse(dump_json(text)).get<std::string>();
  for (size_t i = 0; i < result.size(); ++i) {
    const auto byte = static_cast<unsigned char>(result[i]);
    const bool c1_control = byte == 0xc2 && i + 1 < result.size() && static_cast<unsigned char>(result[i + 1]) < 0xa0;
    if (c1_control) result[i + 1] = '?';
    if (c1_control || byte < 0x20 || byte == 0x7f) result[i] = '?';
  }
  return result;
}

}  // namespace syclcheck

#include "core/util/toml.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "core/util/error.hpp"
#include "core/util/pattern.hpp"
#include "core/util/toml_library.hpp"

namespace syclcheck {
namespace {

// The first line under `node` with that key, or with text that holds the quote.
std::optional<size_t> line_quoting(const toml::node& node, const std::string& quote) {
  std::optional<size_t> first;
  const auto take = [&](std::optional<size_t> line) { first = line ? std::min(first.value_or(*line), *line) : first; };
  if (const auto* text = node.as_string(); text != nullptr && contains(text->get(), quote))
    take(node.source().begin.line);
  if (const auto* array = node.as_array()) {
    for (const auto& item : *array) take(line_quoting(item, quote));
  }
  if (const auto* table = node.as_table()) {
    for (const auto& [key, value] : *table)
      take(key.str() == quote ? std::optional<size_t>(key.source().begin.line) : line_quoting(value, quote));
  }
  return first;
}

// toml++ bounds the nesting of values, but recurses without a bound for the parts of a key such as a.b.c.
bool has_endless_key(std::string_view text) {
  constexpr std::ptrdiff_t k_harmless_dots = 1000;
  return std::ranges::count(text, '.') > k_harmless_dots &&
         matches(text, R"re((?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){33})re");
}

}  // namespace

Json parse_toml(std::string_view text, const std::string& path) {
  constexpr auto k_unindented = toml::json_formatter::default_flags & ~toml::format_flags::indentation;
  if (has_endless_key(text))
    throw InputError(printable(path) + " is nested deeper than " + std::to_string(k_deepest_json) + " levels");
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text), k_unindented);
    return parse_json(json.str(), printable(path));
  } catch (const toml::parse_error& error) {
    throw SourceError(printable(path), error.source().begin.line, printable(error.description()));
  }
}

size_t toml_line(std::string_view text, std::string_view problem) {
  const toml::table document = toml::parse(text);
  toml::node_view<const toml::node> place(static_cast<const toml::node*>(&document));
  for (const auto& step : split(capture(problem, R"(\A((?:\w*\[\w+\])+))"), "[]")) {
    const auto inner = matches(step, R"(\A\d{1,9}\z)") ? place[std::stoul(step)] : place[step];
    if (inner) place = inner;
  }
  for (const char* quoting : {R"re("([^"]+)")re", R"('([^']+)')"}) {
    for (const auto& quote : capture_all(problem, quoting)) {
      if (const auto line = line_quoting(*place.node(), quote)) return *line;
    }
  }
  return place.node()->source().begin.line;
}

}  // namespace syclcheck

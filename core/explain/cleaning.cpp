#include "core/explain/cleaning.hpp"

#include <cstring>

#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

struct Replacement {
  size_t length;   // Of what is replaced.
  char by = '\0';  // NUL for nothing.
};

// Rewrites in place. `replace` sees the text from each `marker` on.
template <typename Replace>
void rewrite(std::string& text, size_t from, char marker, const Replace& replace) {
  size_t read = text.find(marker, from);
  if (read == std::string::npos) return;
  size_t write = read;
  while (read < text.size()) {
    const auto [length, by] = replace(std::string_view(text).substr(read));
    if (by != '\0') text[write++] = by;
    read += length;
    const size_t plain = std::min(text.find(marker, read), text.size()) - read;
    std::memmove(&text[write], &text[read], plain);
    write += plain;
    read += plain;
  }
  text.resize(write);
}

// ECMA-48: a control sequence, a string such as a title, a link or Buildkite's time, or a short escape.
Replacement drop_escape(std::string_view text) {
  const auto is = [&](size_t at, char low, char high) {
    return at < text.size() && text[at] >= low && text[at] <= high;
  };
  size_t at = 1;
  if (is(at, ']', ']') || is(at, '_', '_')) {
    const size_t end = std::min(text.find_first_of("\a\x1b\n", at), text.size());
    return {is(end, '\a', '\a') ? end + 1 : end};
  }
  const bool sequence = is(at, '[', '[');
  if (sequence) ++at;
  while (is(at, ' ', sequence ? '?' : '/')) ++at;
  return {is(at, '0', '~') ? at + 1 : at};
}

// A colour code that was pasted with a sign of `length` bytes in the place of its ESC. Anything else keeps its first
// byte.
Replacement drop_shown_escape(std::string_view text, size_t length) {
  constexpr size_t k_longest_code = 40;
  const auto code = text.substr(length, k_longest_code);
  const size_t end = code.find_first_not_of("0123456789;", 1);
  const bool is_code = code.starts_with('[') && end < code.size() && (code[end] == 'm' || code[end] == 'K');
  return is_code ? Replacement{length + end + 1} : Replacement{1, text.front()};
}

Replacement drop_caret_escape(std::string_view text) {
  return text.starts_with("^[") ? drop_shown_escape(text, 2) : Replacement{1, '^'};
}

Replacement straighten_quote(std::string_view text) {
  if (text.starts_with("\u241b")) return drop_shown_escape(text, 3);
  if (text.starts_with("\u2018") || text.starts_with("\u2019")) return {3, '\''};
  if (text.starts_with("\u201c") || text.starts_with("\u201d")) return {3, '"'};
  return {1, text.front()};
}

Replacement straighten_space(std::string_view text) {
  return text.starts_with("\u00a0") ? Replacement{2, ' '} : Replacement{1, text.front()};
}

// A byte order mark; GitHub's logs are parts that each begin with one.
Replacement drop_mark(std::string_view text) {
  if (text.starts_with("\ufffd")) return drop_shown_escape(text, 3);
  return text.starts_with("\ufeff") ? Replacement{3} : Replacement{1, text.front()};
}

}  // namespace

void clean_block(std::string& text, size_t from) {
  rewrite(text, from, '\0', [](std::string_view) { return Replacement{1}; });
  rewrite(text, from, '\x1b', drop_escape);
  rewrite(text, from, '^', drop_caret_escape);
  rewrite(text, from, '\xe2', straighten_quote);
  rewrite(text, from, '\xc2', straighten_space);
  rewrite(text, from, '\xef', drop_mark);
}

std::string_view without_prefix(std::string_view line) {
  // Each takes one space after it, so that the line's own indent stays.
  constexpr const char* k_prefixes =
      R"(\A((?:)"
      R"((?:[^\t]*\t[^\t]*\t)?\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: \d\d[OE]\+?)? ?)"  // GitHub, GitLab
      R"(|\[?\d\d:\d\d:\d\d(?:[.,]\d+)?\]? )"                                    // Jenkins
      R"(|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d (?:[\w.-]+ [\w.@-]+\[\d+\]: )?)"  // ts, journalctl
      R"(|\[\d+,\d+\]<std(?:out|err)>: ?)"                                       // mpirun --tag-output
      R"(|##\[\w+\])"                                                            // GitHub's marks
      R"(|#\d+ \d+\.\d+ )"                                                       // Docker
      R"(|[a-z][\w.-]*-\d+ +\| )"                                                // Compose
      R"(| *>> \d+ +)"                                                           // Spack
      R"(|# \| )"                                                                // lit
      R"(|[\w.+-]*> |\d+>|\d+: )"                                                // Nix and quoted mail, MSBuild, CTest
      R"(|\[(?:build|cmake|rank\d+)\]:? ?)"                                      // VS Code, torchrun
      R"(|\xff\xfe|\xfe\xff)"
      R"()+))";
  constexpr size_t k_longest_prefix = 300;
  return line.substr(capture(line.substr(0, k_longest_prefix), k_prefixes).size());
}

}  // namespace syclcheck

#include "core/command/ninja_links.hpp"

#include <cctype>
#include <set>

#include "core/util/error.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

using Scope = std::map<std::string, std::string, std::less<>>;
using Lookup = std::function<std::string(std::string_view)>;

// Expands $name, ${name} and the escapes of Ninja's syntax.
std::string expand(std::string_view text, const Lookup& lookup) {
  const auto name_character = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
  };
  std::string result;
  while (!text.empty()) {
    const size_t dollar = std::min(text.find('$'), text.size());
    result += text.substr(0, dollar);
    text.remove_prefix(std::min(dollar + 1, text.size()));
    if (text.empty()) break;
    size_t length = 1;
    if (text.front() == '{') {
      length = std::min(text.find('}'), text.size() - 1) + 1;
      result += lookup(text.substr(1, length - 2));
    } else if (name_character(text.front())) {
      length = static_cast<size_t>(std::ranges::find_if_not(text, name_character) - text.begin());
      result += lookup(text.substr(0, length));
    } else {
      result += text.front();
    }
    text.remove_prefix(length);
  }
  return result;
}

// Takes the next line, joining those that end in an unescaped `$`.
std::string take_line(std::string_view& text) {
  std::string line;
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    std::string_view piece = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (piece.ends_with('\r')) piece.remove_suffix(1);
    line += piece;
    const size_t dollars = piece.size() - (piece.find_last_not_of('$') + 1);
    if (dollars % 2 == 0) break;
    line.pop_back();
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  }
  return line;
}

// The position of the first `wanted` that no `$` escapes.
size_t find_unescaped(std::string_view text, char wanted) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == wanted) return i;
    if (text[i] == '$') ++i;
  }
  return text.size();
}

class NinjaReader {
 public:
  NinjaReader(const std::string& directory, const ReadFile& read_file)
      : m_directory(directory), m_read_file(read_file) {}

  Strings read() {
    read_manifest("build.ninja");
    return std::move(m_links);
  }

 private:
  void read_manifest(std::string_view name) {
    const std::string path = normal_path(m_directory, name);
    if (!m_read.insert(path).second) return;
    const std::string content = m_read_file(path).value_or("");
    m_allowance += k_growth * content.size();
    for (std::string_view text = content; !text.empty();) {
      const std::string line = take_line(text);
      std::string_view rest = line;
      if (consume(rest, "rule ")) {
        m_rules[std::string(trim(rest))] = read_bindings(text);
      } else if (consume(rest, "build ")) {
        read_edge(rest, text);
      } else if (consume(rest, "include ") || consume(rest, "subninja ")) {
        read_manifest(expand_global(trim(rest)));
      } else if (!line.starts_with(' ') && !line.starts_with('#') && contains(line, "=")) {
        bind(m_globals, rest, true);
      }
    }
  }

  // A few lines such as `a = $a$a` would fill any memory.
  std::string look_up(const Scope& scope, std::string_view name) {
    std::string value = variable(scope, name);
    if (value.size() > m_allowance) {
      throw InputError("the variables of " + printable(m_directory) +
                       "/build.ninja expand past the limit of 16 MiB plus 8 times its size");
    }
    m_allowance -= value.size();
    return value;
  }

  std::string expand_global(std::string_view text) {
    return expand(text, [&](std::string_view name) { return look_up(m_globals, name); });
  }

  void bind(Scope& scope, std::string_view line, bool expanded) {
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) return;
    const auto value = trim(line.substr(equals + 1));
    scope[std::string(trim(line.substr(0, equals)))] = expanded ? expand_global(value) : std::string(value);
  }

  Scope read_bindings(std::string_view& text, bool expanded = false) {
    Scope scope;
    while (text.starts_with(' ')) bind(scope, take_line(text), expanded);
    return scope;
  }

  // The explicit paths at the start of `text`, quoted for a shell.
  std::string paths(std::string_view text) {
    Strings quoted;
    while (!text.empty() && !text.starts_with('|')) {
      const size_t end = find_unescaped(text, ' ');
      if (end > 0) quoted.push_back(quote_word(expand_global(text.substr(0, end))));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
    return join(quoted, " ");
  }

  void read_edge(std::string_view line, std::string_view& text) {
    const size_t colon = find_unescaped(line, ':');
    const auto after = trim(line.substr(std::min(colon + 1, line.size())));
    const auto rule_name = after.substr(0, after.find(' '));
    const auto rule = m_rules.find(rule_name);
    if (rule == m_rules.end() || !contains(rule_name, "LINKER")) return;
    Scope edge = read_bindings(text, true);
    edge["out"] = paths(line.substr(0, colon));
    edge["in"] = edge["in_newline"] = paths(after.substr(rule_name.size()));
    const Lookup lookup = [&](std::string_view name) { return look_up(edge.contains(name) ? edge : m_globals, name); };
    const auto binding = [&](const char* name) { return expand(look_up(rule->second, name), lookup); };
    std::string command = binding("command");
    const std::string file = binding("rspfile");
    if (const size_t at = command.find("@" + file); !file.empty() && at != std::string::npos)
      command.replace(at, file.size() + 1, binding("rspfile_content"));
    m_links.push_back(std::move(command));
  }

  static constexpr size_t k_growth = 8;

  const std::string& m_directory;
  const ReadFile& m_read_file;
  size_t m_allowance = size_t{16} << 20;
  Scope m_globals;
  std::map<std::string, Scope, std::less<>> m_rules;
  std::set<std::string> m_read;
  Strings m_links;
};

}  // namespace

Strings read_ninja_links(const std::string& directory, const ReadFile& read_file) {
  return NinjaReader(directory, read_file).read();
}

}  // namespace syclcheck

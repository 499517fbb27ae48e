#include "core/command/command.hpp"

#include <cctype>

#include "core/util/error.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

bool is_assignment(std::string_view word) {
  const auto name = word.substr(0, word.find('='));
  const auto name_character = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
  return !name.empty() && name.size() < word.size() && std::ranges::all_of(name, name_character);
}

// No fewer than it has. Once split, a word of one letter takes a hundred bytes.
size_t count_words(std::string_view text) {
  size_t count = 0;
  bool after_space = true;
  for (const char c : text) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (after_space && !is_space) ++count;
    after_space = is_space;
  }
  return count;
}

class ResponseFiles {
 public:
  ResponseFiles(Command& command, const ReadFile& read_file) : m_command(command), m_read_file(read_file) {}

  void add(Strings words, size_t first) {
    for (size_t i = first; i < words.size(); ++i) {
      std::string_view word = words[i];
      if (consume(word, "@") || consume(word, "--options-file=") || consume(word, "-optf=")) {
        include(word);
      } else if (one_of(word, {"--options-file", "-optf"}) && i + 1 < words.size()) {
        for (const auto& file : split(words[++i], ",")) include(file);
      } else {
        m_command.arguments.push_back(std::move(words[i]));
      }
    }
  }

 private:
  void include(std::string_view name) {
    const std::string path = absolute_path(m_command.directory, name);
    if (has(m_open, path)) throw InputError("the response file " + printable(path) + " includes itself");
    const auto text = m_read_file(path);
    if (!text) {
      // CMake writes a module map while it builds, and puts nothing in it that is judged.
      if (extension(path) != "modmap") m_command.unreadable = path;
      return;
    }
    m_bytes += text->size();
    m_words += count_words(*text);
    if (++m_count > k_most_response_files || m_bytes > k_largest_response_file || m_words > k_most_words) {
      throw InputError(
          "the response files of one command exceed the limit of 1000 files, 1,000,000 words and 16 MiB, at " +
          printable(path));
    }
    if (text->find('\0') != std::string::npos) {
      throw InputError("the response file " + printable(path) + " is UTF-16 or binary: save it as UTF-8");
    }
    m_open.push_back(path);
    add(read_flags(*text), 0);
    m_open.pop_back();
  }

  static constexpr size_t k_most_words = 1'000'000;

  Command& m_command;
  const ReadFile& m_read_file;
  Strings m_open;
  size_t m_count = 0;
  size_t m_bytes = 0;
  size_t m_words = 0;
};

bool is_compiler_cache(std::string_view name) {
  return one_of(name, {"ccache", "sccache", "distcc", "icecc", "buildcache"});
}

}  // namespace

bool is_launcher(std::string_view name) {
  return is_compiler_cache(name) || one_of(name, {"env", "time", "nice", "command", "exec"});
}

Strings read_flags(std::string_view text) {
  consume(text, "\xef\xbb\xbf");
  Strings lines = split(text, "\n");
  std::erase_if(lines, [](const std::string& line) { return line.starts_with('#'); });
  return split_words(join(lines, "\n"));
}

Command read_command(Strings words, const std::string& directory, const ReadFile& read_file) {
  Command command;
  command.directory = directory;
  size_t at = 0;
  for (; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (is_assignment(word)) {
      command.environment[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
    } else if (base_name(word) == "cmake" && at + 2 < words.size() && words[at + 1] == "-E") {
      ++at;  // `cmake -E env` and `cmake -E time`.
    } else if (at > 0 && word.starts_with('-')) {
      if (one_of(word, {"-u", "-n", "-f", "-o"})) ++at;  // A launcher's own option, and its value.
    } else if (is_compiler_cache(base_name(word))) {
      command.launchers.push_back(word);
    } else if (!is_launcher(base_name(word))) {
      break;
    }
  }
  if (at >= words.size()) return command;
  command.program = contains(words[at], "/") ? absolute_path(directory, words[at]) : words[at];
  ResponseFiles(command, read_file).add(std::move(words), at + 1);
  return command;
}

Environment environment_of(const Command& command, Environment base) {
  for (const auto& [name, value] : command.environment) base[name] = value;
  return base;
}

}  // namespace syclcheck

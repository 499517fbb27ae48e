#include "core/command/compile_database.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "core/util/error.hpp"
#include "core/util/json.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

// On Windows, a backslash escapes only a quote.
std::string for_a_shell(std::string command, std::string_view directory) {
  if (directory.size() < 2 || directory[1] != ':') return command;
  return replace_all(replace_all(command, R"(\)", R"(\\)"), R"(\\")", R"(\")");
}

// Depth 1 is inside the list, 2 inside an entry, 3 inside its "arguments".
class EntryReader final : public nlohmann::json_sax<Json> {
 public:
  EntryReader(const std::string& name, const std::function<void(DatabaseEntry&)>& take) : m_name(name), m_take(take) {}

  bool null() override { return scalar(); }
  bool boolean(bool /*value*/) override { return scalar(); }
  bool number_integer(number_integer_t /*value*/) override { return scalar(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return scalar(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return scalar(); }
  bool binary(binary_t& /*value*/) override { return scalar(); }

  bool string(string_t& value) override {
    if (m_depth == 3 && m_key == "arguments") {
      m_entry.words.push_back(value);
    } else if (m_depth == 2 && m_key == "command") {
      m_command = value;
    } else if (m_depth == 2 && m_key == "directory") {
      m_entry.directory = value;
    } else if (m_depth == 2 && m_key == "file") {
      m_entry.file = value;
    } else {
      return scalar();
    }
    return true;
  }

  bool key(string_t& name) override {
    if (m_depth == 2) m_key = name;
    return true;
  }

  bool start_object(size_t /*size*/) override {
    if (m_depth != 1) scalar();
    return descend();
  }

  bool end_object() override {
    if (--m_depth == 1) finish_entry();
    return true;
  }

  bool start_array(size_t /*size*/) override {
    if (m_depth != 0 && !(m_depth == 2 && m_key == "arguments")) scalar();
    return descend();
  }

  bool end_array() override {
    --m_depth;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    throw InputError(m_name + " is not valid JSON in UTF-8: " + json_error_text(error));
  }

 private:
  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(m_name + ": entry " + std::to_string(m_index + 1) + " " + problem);
  }

  // A value that is not wanted where it stands; only members that we do not read may hold anything.
  bool scalar() const {
    if (m_depth == 0) throw InputError(m_name + " is not a compilation database: it must be a JSON list");
    if (m_depth == 1) refuse("is not an object");
    if (m_key == "arguments") refuse("has \"arguments\" that are not a list of strings");
    if (one_of(m_key, {"command", "directory", "file"})) refuse("has a \"" + m_key + "\" that is not a string");
    return true;
  }

  bool descend() {
    if (++m_depth > k_deepest_json) refuse("is nested deeper than " + std::to_string(k_deepest_json) + " levels");
    return true;
  }

  void finish_entry() {
    if (m_entry.words.empty() && !m_command) refuse(R"(has neither "command" nor "arguments")");
    if (m_entry.words.empty()) m_entry.words = split_words(for_a_shell(std::move(*m_command), m_entry.directory));
    // `ninja -t compdb` lists phony steps with an empty command.
    if (!m_entry.words.empty()) m_take(m_entry);
    m_entry = {};
    m_command.reset();
    m_key.clear();
    ++m_index;
  }

  const std::string& m_name;
  const std::function<void(DatabaseEntry&)>& m_take;
  DatabaseEntry m_entry;
  std::optional<std::string> m_command;
  std::string m_key;
  size_t m_index = 0;
  int m_depth = 0;
};

// The C library's getc locks the stream for every byte, which would double the time of a large database.
class UnlockedBytes {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  UnlockedBytes() = default;
  explicit UnlockedBytes(std::FILE* file) : m_file(file), m_byte(getc_unlocked(file)) {}

  char operator*() const { return static_cast<char>(m_byte); }
  UnlockedBytes& operator++() {
    m_byte = getc_unlocked(m_file);
    return *this;
  }
  bool operator==(const UnlockedBytes& other) const { return m_byte == other.m_byte; }

 private:
  std::FILE* m_file = nullptr;
  int m_byte = EOF;
};

}  // namespace

void read_compile_database(std::FILE* file, const std::string& name, const std::function<void(DatabaseEntry&)>& take) {
  EntryReader reader(name, take);
  Json::sax_parse(UnlockedBytes(file), UnlockedBytes(), &reader);
}

}  // namespace syclcheck

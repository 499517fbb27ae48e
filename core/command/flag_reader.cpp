#include "core/command/flag_reader.hpp"

#include "core/util/error.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

void limit_known_flags(size_t bytes) {
  constexpr size_t k_most_bytes = 32768;
  if (bytes > k_most_bytes)
    throw InputError("a command's target, architecture and toolkit flags exceed the limit of 32 KiB");
}

// As copied from a web page or a slide: a dash for the hyphen, or a no-break space between two flags.
bool is_typeset(std::string_view word) {
  return word.starts_with("\u2013") || word.starts_with("\u2014") || word.starts_with("\u2212") ||
         (word.starts_with('-') && contains(word, "\u00a0"));
}

}  // namespace

bool FlagReader::advance() {
  m_first = m_next++;
  if (m_first >= m_arguments.size()) return false;
  if (is_typeset(word())) set_switch("typeset");
  return true;
}

std::optional<std::string> FlagReader::joined(Names names) const {
  for (const auto name : names) {
    std::string_view rest = word();
    if (!consume(rest, name) || !consume(rest, "=")) continue;
    limit_known_flags(rest.size());
    return std::string(rest);
  }
  return std::nullopt;
}

std::optional<std::string> FlagReader::separate(Names names) {
  return one_of(word(), names) ? std::optional(take_value()) : std::nullopt;
}

std::optional<std::string> FlagReader::either(Names names) {
  auto value = joined(names);
  return value ? value : separate(names);
}

std::string FlagReader::take_value() { return m_next < m_arguments.size() ? m_arguments[m_next++] : std::string(); }

bool FlagReader::keep() {
  for (size_t i = m_first; i < m_next; ++i) {
    limit_known_flags(m_kept_bytes += m_arguments[i].size());
    m_options.harmless.push_back(m_arguments[i]);
  }
  return true;
}

std::string FlagReader::keep_path(std::string_view path) {
  std::string resolved = absolute(path);
  m_options.harmless.push_back(std::string(word().substr(0, word().find('='))) + "=" + resolved);
  return resolved;
}

std::string FlagReader::absolute(std::string_view path) const {
  return path.empty() ? std::string() : absolute_path(m_directory, path);
}

void FlagReader::set_switch(std::string_view flag, std::string_view opposite) {
  std::erase(m_options.switches, opposite);
  add_once(m_options.switches, flag);
}

bool FlagReader::read_define() {
  if (!word().starts_with("-D")) return false;
  const std::string separate = word().size() > 2 ? std::string() : take_value();
  const std::string_view definition = word().size() > 2 ? word().substr(2) : separate;
  const auto macro = definition.substr(0, definition.find('='));
  if (one_of(macro, {"_NV_RSQRT_SPECIFIER", "_ALLOW_UNSUPPORTED_LIBCPP", "__STRICT_ANSI__", "_GLIBCXX_DEBUG",
                     "_GLIBCXX_ASSERTIONS", "_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH", "THRUST_CUB_WRAPPED_NAMESPACE",
                     "__AMDGCN_WAVEFRONT_SIZE"})) {
    set_switch("-D" + std::string(macro));
  }
  if (one_of(definition, {"_GLIBCXX_USE_CXX11_ABI=0", "_FORTIFY_SOURCE=2", "_FORTIFY_SOURCE=3"}))
    set_switch("-D" + std::string(definition));
  return true;
}

void FlagReader::set_language(std::string_view name) {
  if (one_of(name, {"cuda", "cu"})) {
    m_forced_language = "cuda";
  } else if (name == "none") {
    m_forced_language.clear();
  } else {
    m_forced_language = name == "hip" ? "hip" : "c++";
  }
}

void FlagReader::read_input() {
  const std::string suffix = lower(extension(word()));
  std::string language = m_forced_language;
  if (one_of(suffix, {"o", "obj", "a", "lib", "lo"})) {
    m_options.objects.push_back(normal_path(m_directory, word()));
    return;
  }
  if (suffix == "so" || contains(word(), ".so.")) return;
  if (language.empty() && suffix == "cu") language = "cuda";
  if (language.empty() && suffix == "hip") language = "hip";
  if (language.empty() && one_of(suffix, {"cpp", "cc", "cxx", "c++", "cp", "c", "cppm", "ixx", "hpp", "hxx", "ii"})) {
    language = "c++";
  }
  if (language.empty()) return;
  m_options.sources.emplace_back(word());
  if (m_options.language.empty() || language != "c++") m_options.language = language;
}

std::string optimization_level(std::string_view text) {
  if (one_of(text, {"0", "1", "2", "3"})) return std::string(text);
  if (one_of(text, {"", "g"})) return "1";
  if (one_of(text, {"s", "z"})) return "2";
  return one_of(text, {"4", "fast"}) ? "3" : "";
}

}  // namespace syclcheck

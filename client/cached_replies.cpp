#include "client/cached_replies.hpp"

#include "core/command/options.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

// A reply is stored as its exit status, one digit, and then its text.
std::optional<Reply> as_reply(const std::optional<std::string>& stored) {
  return stored ? std::optional(Reply{stored->substr(1), stored->front() - '0'}) : std::nullopt;
}

}  // namespace

std::string reply_key(const Strings& arguments, bool colour) {
  return (colour ? "colour " : "plain ") + join(arguments, std::string_view("\0", 1));
}

std::string reply_key_for_any_file(const Invocation& invocation, const Command& command) {
  const auto sources = [&](Dialect dialect) {
    return parse_options(dialect, command.arguments, command.directory).sources;
  };
  // The dialect is not known yet, and in one of them a word may be a flag's value.
  const Strings gnu = sources(Dialect::gnu);
  if (invocation.format != Format::text || gnu.empty() || gnu != sources(Dialect::nvcc)) return {};
  Strings words = invocation.options;
  append(words, {"--", command.unreadable, command.program});
  for (const auto& [name, value] : command.environment) words.push_back(name + "=" + value);
  auto source = gnu.begin();
  for (size_t i = 0; i < command.arguments.size(); ++i) {
    const std::string& word = command.arguments[i];
    const bool is_source = source != gnu.end() && word == *source;
    const bool is_output = i > 0 && names_output(command.arguments[i - 1]) && !word.starts_with('-');
    if (is_source) ++source;
    words.push_back(is_source || is_output ? "FILE." + std::string(extension(word)) : word);
  }
  return "any file, " + reply_key(words, invocation.colour);
}

std::optional<Reply> find_reply(const Cache& cache, const std::string& key) { return as_reply(cache.find(key)); }

std::optional<Reply> copy_reply(const Cache& cache, const std::string& key, const std::string& other,
                                const Machine& machine) {
  return as_reply(machine.cacheable() ? cache.copy(key, other, machine.dependencies()) : cache.find(key));
}

void store_reply(const Cache& cache, const Strings& keys, const Reply& reply, const Machine& machine) {
  if (machine.cacheable()) cache.store(keys, std::to_string(reply.status) + reply.output, machine.dependencies());
}

}  // namespace syclcheck

#pragma once

#include <chrono>
#include <cstdint>

#include "core/render/render.hpp"

namespace syclcheck {

enum class Subcommand : std::uint8_t {
  check,
  explain,
  inspect,
  verify,
  fix,
  matrix,
  configure,
  probe,
  rules,
  diff,
  report,
  fleet
};

// The command line, parsed.
struct Invocation {
  Subcommand subcommand = Subcommand::check;
  Format format = Format::text;
  Strings assume;
  bool no_probe = false;
  std::string snapshot;
  std::string run_on;
  Strings more_machines;  // For `configure`: the snapshots after the first of each of those two options.
  std::string project;
  Strings search;
  std::string knowledge;
  Strings rule_folders;
  Strings ignore;
  std::string server;
  bool no_cache = false;
  bool require_device = false;
  bool strict = false;
  bool verbose = false;
  double timeout_seconds = 5;
  std::string build_folder;
  Strings options;  // What stands before `--`.
  Strings command;  // What follows `--`.

  std::string log = "-";  // For `explain`.
  std::string binary;     // For `inspect`.
  std::string launcher;   // For `verify` and `fix`, as are the next two.
  bool build_only = false;
  unsigned deadline_seconds = 300;
  bool verify = false;
  std::string emit;  // For `configure`, as is the next.
  bool force = false;
  std::string against = "cuda";  // For `matrix`, as is the next.
  bool all = false;
  std::string output;
  Strings words;  // The operands of `diff`, `fleet` and `rules`, whose are the next three.
  bool list_facts = false;
  bool older = false;
  std::string sha256;
  // For `report` and `fleet`: the options that are sent to the daemon as they are, by their names there.
  std::multimap<std::string, std::string> sent;
  bool csv = false;

  // Not an option: standard output is a terminal that wants colour.
  bool colour = false;
  std::string reply_key;  // Nor is this: it names the reply to exactly this command line in the cache.
  // Set if the whole answer is this text, as for --help.
  std::string help;

  Strings all_sent(const std::string& name) const {
    Strings values;
    for (auto [entry, end] = sent.equal_range(name); entry != end; ++entry) values.push_back(entry->second);
    return values;
  }
  bool tries_all_toolchains() const { return subcommand >= Subcommand::fix && subcommand <= Subcommand::configure; }
  std::chrono::milliseconds timeout() const {
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(timeout_seconds));
  }
};

// What goes to standard output, and the exit status.
struct Reply {
  std::string output;
  int status = 0;
};

// Throws InputError, naming the nearest valid option or value.
Invocation parse_invocation(const Strings& arguments);

}  // namespace syclcheck

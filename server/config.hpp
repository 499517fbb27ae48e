#pragma once

#include "core/fleet/report.hpp"
#include "server/base/log.hpp"
#include "server/fleet/settings.hpp"
#include "server/http/network.hpp"

namespace syclcheck {

// For reporting this machine to another daemon.
struct AgentSettings {
  std::string server;  // Empty if it does not.
  std::string token;
  Reporter reporter;
  std::vector<Command> commands;
};

// What it is to do in the place of serving.
struct Errand {
  Strings words;  // Empty if it is to serve.
  std::string role;
  Strings hosts;
};

// The options over the configuration file over the defaults. Every path is absolute.
struct Config {
  NetworkOptions network;
  std::string data;
  bool data_is_default = false;
  std::string database;  // A URL or a file; empty for the one in `data`.
  FleetSettings fleet;
  AgentSettings agent;
  Errand errand;
  std::string knowledge;
  Strings rule_folders;
  Strings search;
  Strings compilers;  // Programs that it may run, beside those that it finds.
  Strings tokens;
  Strings hosts;
  std::chrono::seconds probe_timeout{5};
  Level log_level = Level::info;

  // Set if there is only this text to print, as for --help.
  std::string help;
};

// Throws InputError, naming the option, or the file and its key.
Config read_config(const Strings& arguments, const Environment& environment);

}  // namespace syclcheck

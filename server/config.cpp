#include "server/config.hpp"

#include <fcntl.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/facts/version.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/json_field.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"
#include "core/util/release.hpp"
#include "core/util/shell.hpp"
#include "core/util/toml.hpp"
#include "core/util/unix_socket.hpp"
#include "server/database/database.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_entries = 1000;

struct Setting {
  const char* key;  // In the file. The option is the same with dashes.
  enum Kind : std::uint8_t { text, list, number } kind;
  const char* type;
  const char* help;
};

constexpr auto k_settings = std::to_array<Setting>({
    {"listen", Setting::list, "ADDRESS", "HOST:PORT, or unix[:PATH] for this user alone (default 127.0.0.1:7925)"},
    {"data", Setting::text, "DIR", "Where to keep its database (default ~/.local/state/syclcheck)"},
    {"database", Setting::text, "URL", "Keep it in PostgreSQL, postgresql://USER@HOST/NAME, or in this SQLite file"},
    {"knowledge", Setting::text, "WHICH", "Pin the knowledge: a version, a bundle, or a folder like db/"},
    {"rules", Setting::list, "DIR", "Add a site's rules and waivers"},
    {"search", Setting::list, "DIR", "Also look for compilers and toolkits here and one folder down"},
    {"compiler", Setting::list, "PATH", "A compiler or wrapper that it may run, beside those that it finds"},
    {"token_file", Setting::text, "FILE",
     "Demand a token on every route. Those in this file, one a line, may do anything"},
    {"tls_certificate", Setting::text, "FILE", "Speak TLS, with this PEM certificate chain"},
    {"tls_key", Setting::text, "FILE", "The certificate's PEM key"},
    {"host", Setting::list, "NAME", "A name by which clients may address it, beside localhost"},
    {"log_level", Setting::text, "LEVEL", "debug (every request), info, warning or error"},
    {"probe_seconds", Setting::number, "N", "The deadline of each probe (default 5)"},
    {"idle_seconds", Setting::number, "N", "How long a connection may be idle (default 60)"},
    {"transfer_seconds", Setting::number, "N", "How long a client may take to send or to receive (default 30)"},
    {"max_body_bytes", Setting::number, "N", "The largest body (default 16777216)"},
    {"max_connections", Setting::number, "N", "The most connections (default 1024)"},
    {"max_hosts", Setting::number, "N", "The most hosts in the fleet (default 1000000)"},
    {"silent_seconds", Setting::number, "N", "When a host without a heartbeat counts as silent (default 86400)"},
    {"pool_seconds", Setting::number, "N", "How long a pool's runner is kept after its report (default 3600)"},
    {"retention_days", Setting::number, "N", "How long history and silent hosts are kept (default 90)"},
    {"webhook", Setting::text, "URL", "Post each change of a host's status here"},
    {"report_to", Setting::text, "URL", "Be an agent: report this machine to that daemon"},
    {"report_token_file", Setting::text, "FILE", "With the token in this file, or else in SYCLCHECK_TOKEN"},
    {"report_host", Setting::text, "NAME", "Under this name, not the machine's own"},
    {"report_environment", Setting::text, "NAME", "As this one of the host's environments"},
    {"report_label", Setting::list, "KEY=VALUE", "With this label"},
    {"report_command", Setting::list, "COMMAND", "With this build command, in one pair of quotes"},
    {"heartbeat_seconds", Setting::number, "N", "And at least this often (default 300)"},
});

std::string option_name(const char* key) { return "--" + replace_all(key, "_", "-"); }

std::string read_small_file(const std::string& path) {
  constexpr size_t k_largest = size_t{1} << 20;
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const auto text = file ? file.read(k_largest + 1) : std::nullopt;
  if (!text) throw InputError("cannot read " + printable(path) + ": " + std::generic_category().message(errno));
  if (text->size() > k_largest) throw InputError(printable(path) + " is larger than the limit of 1 MiB");
  return *text;
}

Strings read_tokens(const std::string& path) {
  const std::string text = read_small_file(path);
  std::string_view lines = text;
  consume(lines, "\xef\xbb\xbf");
  Strings tokens = split(lines, "\n");
  std::erase_if(tokens, [](const auto& line) { return line.starts_with('#'); });
  const auto is_token = [](const auto& token) { return matches(token, R"(\A[\w.~+/=-]{16,512}\z)"); };
  if (tokens.empty() || !std::ranges::all_of(tokens, is_token)) {
    throw InputError(printable(path) +
                     " must hold tokens, one a line, in UTF-8, each of 16 or more letters, digits and -._~+/=. "
                     "`openssl rand -hex 32` makes one.");
  }
  return tokens;
}

// The options as a document of the same form as the file, or "help" alone.
Json parse_options(const Strings& arguments) {
  Json options = Json::object();
  CLI::App app("Serves syclcheck's verdicts over HTTP. Each option is also a key of the configuration file.\n",
               "syclcheckd");
  app.allow_extras()->get_formatter()->column_width(28);
  app.set_version_flag("--version", std::string("syclcheckd ") + release());
  app.add_option_function<std::string>(
         "--config", [&](const std::string& path) { options["config"] = path; }, "A TOML file of settings")
      ->type_name("FILE");
  app.add_flag_callback(
      "--demo", [&] { options["demo"] = true; }, "Show a simulated fleet, and keep nothing");
  app.add_option_function<Strings>(
      "errand", [&](const Strings& words) { options["errand"] = words; }, "See below");
  app.add_option_function<std::string>(
      "--role", [&](const std::string& role) { options["role"] = role; }, "For new-token: report, read or admin");
  app.add_option_function<Strings>(
         "--for-host", [&](const Strings& hosts) { options["for_host"] = hosts; },
         "For new-token: only these; * stands for any text")
      ->allow_extra_args(false);
  app.footer(R"(Errands work on the database, also while daemons use it:
  syclcheckd new-token NAME --role ROLE [--for-host PATTERN]
  syclcheckd tokens | revoke ID
  syclcheckd backup FILE        one moment of it, as a new SQLite file
  syclcheckd copy-to URL        the same into an empty database, as from SQLite to PostgreSQL)");
  Strings names{"--config", "--help", "--version", "--demo", "--role", "--for-host"};
  for (const auto& setting : k_settings) {
    const auto store = [&options, &setting](const Strings& values) {
      const Json number = Json::parse(values.back(), nullptr, false);
      options[setting.key] = setting.kind == Setting::list ? Json(values) : Json(values.back());
      if (setting.kind == Setting::number && number.is_number()) options[setting.key] = number;
    };
    app.add_option_function<Strings>(names.emplace_back(option_name(setting.key)), store, setting.help)
        ->allow_extra_args(false)
        ->type_name(setting.type);
  }
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {{"help", app.help()}};
  } catch (const CLI::CallForVersion& version) {
    return {{"help", std::string(version.what()) + "\n"}};
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()));
  }
  for (const auto& word : app.remaining()) {
    const std::string name = word.substr(0, word.find('='));
    throw InputError("'" + printable(name) + "' is not an option. Did you mean '" + nearest(name, names) + "'?");
  }
  return options;
}

// Finds each setting among the options, or else in the file.
class Settings {
 public:
  explicit Settings(const Json& options) : m_options(options), m_here(std::filesystem::current_path()) {
    if (!options.contains("config")) return;
    m_path = absolute_path(m_here, options["config"].get<std::string>());
    m_file = parse_toml(read_small_file(m_path), m_path);
    Strings keys{"schema_version"};
    for (const auto& setting : k_settings) keys.emplace_back(setting.key);
    try {
      Field(&m_file, "").require_version(1);
      Field(&m_file, "").allow_only(keys);
    } catch (const InputError& error) {
      throw InputError(printable(m_path) + ": " + error.what());
    }
  }

  Field operator[](const char* key) const {
    if (m_options.contains(key)) return {&m_options[key], option_name(key)};
    return {m_file.contains(key) ? &m_file[key] : nullptr, printable(m_path) + ": " + key};
  }

  // One value may stand for a list of one.
  Strings list(const char* key) const {
    const Field field = (*this)[key];
    Strings values = field.given() && field.json().is_string() ? Strings{field.text()} : field.texts(k_most_entries);
    if (has(values, "")) field.refuse("has an empty value");
    return values;
  }

  // What a relative path in this setting starts from.
  std::string base(const char* key) const { return m_options.contains(key) ? m_here : parent_path(m_path); }

  std::string resolve(const char* key, const std::string& path) const {
    if (path == "~" || path.starts_with("~/"))
      (*this)[key].refuse("begins with ~, which only a shell expands: write the whole path");
    return absolute_path(base(key), path);
  }

  Strings paths(const char* key) const {
    Strings values = list(key);
    for (auto& value : values) value = resolve(key, value);
    return values;
  }

  // These are empty if it is not given.
  std::string text(const char* key) const {
    const Field field = (*this)[key];
    if (field.given() && field.text().empty()) field.refuse("has an empty value");
    return field.text();
  }
  std::string path(const char* key) const { return text(key).empty() ? "" : resolve(key, text(key)); }

  std::chrono::seconds seconds(const char* key, std::chrono::seconds otherwise) const {
    return std::chrono::seconds((*this)[key].number(static_cast<size_t>(otherwise.count()), 1, 3600));
  }

 private:
  const Json& m_options;
  std::string m_here;
  std::string m_path;
  Json m_file = Json::object();
};

std::string default_data_folder(const Environment& environment) {
  if (const Strings given = split(variable(environment, "STATE_DIRECTORY"), ":"); !given.empty()) return given.front();
  if (const std::string state = variable(environment, "XDG_STATE_HOME"); state.starts_with('/'))
    return state + "/syclcheck";
  const std::string home = variable(environment, "HOME");
  return home.starts_with('/') ? home + "/.local/state/syclcheck" : std::string();
}

NetworkOptions read_network(const Settings& settings, const Environment& environment) {
  NetworkOptions network{settings.list("listen"), !settings["token_file"].given(), settings.path("tls_certificate"),
                         settings.path("tls_key")};
  if (network.addresses.empty()) network.addresses = {"127.0.0.1:7925"};
  for (auto& address : network.addresses)
    address = unix_socket_path(address, environment, settings.base("listen")).value_or(address);
  if (network.certificate.empty() != network.key.empty())
    throw InputError("TLS needs both --tls-certificate and --tls-key");
  Limits& limits = network.limits;
  limits.idle = settings.seconds("idle_seconds", limits.idle);
  limits.transfer = settings.seconds("transfer_seconds", limits.transfer);
  limits.body_bytes = settings["max_body_bytes"].number(limits.body_bytes, 1024, size_t{1} << 30);
  limits.connections = settings["max_connections"].number(limits.connections, 1, 100'000);
  return network;
}

FleetSettings read_fleet(const Settings& settings) {
  FleetSettings fleet;
  const auto span = [&](const char* key, Time otherwise, Time unit) {
    return static_cast<Time>(settings[key].number(static_cast<size_t>(otherwise / unit), 1,
                                                  static_cast<size_t>(3650 * k_day / unit))) *
           unit;
  };
  fleet.silent_after = span("silent_seconds", fleet.silent_after, k_second);
  fleet.pool_life = span("pool_seconds", fleet.pool_life, k_second);
  fleet.retention = span("retention_days", fleet.retention, k_day);
  fleet.most_hosts = settings["max_hosts"].number(fleet.most_hosts, 1, 100'000'000);
  fleet.webhook = settings.text("webhook");
  return fleet;
}

AgentSettings read_agent(const Settings& settings, const Environment& environment) {
  AgentSettings agent{
      settings.text("report_to"),
      std::string(trim(variable(environment, "SYCLCHECK_TOKEN"))),
      {settings.text("report_host"), settings.text("report_environment"), "",
       parse_labels(settings.list("report_label")), settings["heartbeat_seconds"].number(300, 1, 86400)}};
  if (settings["report_token_file"].given()) agent.token = read_tokens(settings.path("report_token_file")).front();
  for (const auto& line : settings.list("report_command")) {
    agent.commands.push_back(
        read_command(split_words(line), "/", [](const std::string& /*path*/) { return std::nullopt; }));
    if (agent.commands.back().program.empty()) settings["report_command"].refuse("names no compiler");
  }
  return agent;
}

}  // namespace

Config read_config(const Strings& arguments, const Environment& environment) {
  const Json options = parse_options(arguments);
  Config config;
  config.help = options.value("help", "");
  if (!config.help.empty()) return config;
  const Settings settings(options);
  config.network = read_network(settings, environment);
  config.data_is_default = !settings["data"].given();
  config.data = config.data_is_default ? default_data_folder(environment) : settings.path("data");
  config.database = contains(settings.text("database"), "://") ? settings.text("database") : settings.path("database");
  if (contains(config.database, "://") && !is_postgres_url(config.database))
    settings["database"].refuse("must begin with postgresql://, or be the path of an SQLite file");
  config.fleet = read_fleet(settings);
  config.fleet.simulated = options.contains("demo");
  if (config.fleet.simulated && (!config.database.empty() || !config.fleet.webhook.empty()))
    throw InputError("--demo keeps and announces nothing, so it goes with neither --database nor --webhook");
  config.agent = read_agent(settings, environment);
  config.errand = {options.value("errand", Strings()), options.value("role", ""), options.value("for_host", Strings())};
  config.knowledge = settings.text("knowledge");
  if (!Version::parse(config.knowledge)) config.knowledge = settings.path("knowledge");
  config.rule_folders = settings.paths("rules");
  config.search = settings.paths("search");
  config.compilers = settings.paths("compiler");
  if (settings["token_file"].given()) config.tokens = read_tokens(settings.path("token_file"));
  for (const auto& host : settings.list("host")) config.hosts.push_back(lower(host));
  config.probe_timeout = settings.seconds("probe_seconds", config.probe_timeout);
  if (settings["log_level"].given()) config.log_level = settings["log_level"].choice(Level::error);
  for (auto& folder : config.search) {
    if (!std::filesystem::is_directory(folder))
      settings["search"].refuse("names " + printable(folder) + ", which is not a folder");
    folder = std::filesystem::canonical(folder);
  }
  return config;
}

}  // namespace syclcheck

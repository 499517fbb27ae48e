#include "client/invocation.hpp"

#include <CLI/CLI.hpp>

#include "core/facts/assumptions.hpp"
#include "core/render/setup_text.hpp"
#include "core/util/error.hpp"
#include "core/util/release.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_description = R"(Will this SYCL, CUDA or HIP build work, and will it run?

  syclcheck [OPTIONS]                       this machine: what is installed, and which pairs work
  syclcheck [OPTIONS] -- COMPILER ARGS...   one build command, exactly as you would type it
  syclcheck [OPTIONS] -p BUILD_DIR          every distinct command of a compile_commands.json
)";

constexpr const char* k_footer =
    R"(Exit status: 0, nothing is sure to fail; 1, incompatible; 2, bad options or input files.

Examples:
  syclcheck -- icpx -fsycl -fsycl-targets=nvptx64-nvidia-cuda kernel.cpp
  syclcheck --no-probe --assume compiler=icpx@2025.3 --assume cuda=12.8 -- icpx -fsycl -fsycl-targets=nvidia_gpu_sm_80)";

CLI::Option* add_list(CLI::App& app, const std::string& name, Strings& values, const std::string& help,
                      const char* type) {
  return app.add_option(name, values, help)->allow_extra_args(false)->type_name(type);
}

void add_snapshot_option(CLI::App& app, const char* name, std::string& first, Strings& more, const char* help) {
  const auto take = [&](const Strings& files) {
    first = files.front();
    more.insert(more.end(), files.begin() + 1, files.end());
  };
  app.add_option_function<Strings>(name, take, help)->allow_extra_args(false)->type_name("FILE");
}

void add_common_options(CLI::App& app, Invocation& invocation) {
  app.add_option_function<std::string>(
         "--format", [&](const std::string& name) { invocation.format = parse_format(name); },
         "text, json, sarif, junit or markdown")
      ->type_name("FORMAT");
  add_list(app, "--assume", invocation.assume,
           "Set a fact, over what was probed. Keys: " + join(assumption_keys(), ", "), "KEY=VALUE");
  auto* no_probe = app.add_flag("--no-probe", invocation.no_probe, "Read nothing from this machine and run nothing");
  add_snapshot_option(app, "--snapshot", invocation.snapshot, invocation.more_machines,
                      "Judge the machine that `syclcheck probe` recorded");
  add_snapshot_option(app, "--run-on", invocation.run_on, invocation.more_machines,
                      "Take only the driver and devices from this snapshot");
  app.add_option("--for", invocation.project, "Also hold the toolchain against a project: onednn@3.9")
      ->type_name("PROJECT@VERSION");
  add_list(app, "--search", invocation.search, "Also look for compilers and toolkits here and one folder down", "DIR")
      ->excludes(no_probe);
  app.add_option("--knowledge", invocation.knowledge, "Pin the knowledge: a version, a bundle, or a folder like db/")
      ->type_name("WHICH");
  add_list(app, "--rules", invocation.rule_folders, "Add a site's rules", "DIR");
  add_list(app, "--ignore", invocation.ignore, "Waive a rule: its findings become notes", "RULE");
  app.add_option("--server", invocation.server,
                 "Probe here, and let this daemon judge: http://HOST:PORT, https://... or unix[:PATH]")
      ->type_name("URL");
  app.add_option("-p", invocation.build_folder, "A build folder, or its compile_commands.json")->type_name("BUILD_DIR");
  app.add_flag("--no-cache", invocation.no_cache, "Probe afresh, and store nothing");
  app.add_flag("--require-device", invocation.require_device, "Make it an error if no GPU is usable");
  app.add_flag("--strict", invocation.strict, "Exit with 1 for risky and unknown too");
  app.add_flag("-v,--verbose", invocation.verbose, "Show every fact and source, and the rules that were not checked");
  app.add_option("--timeout", invocation.timeout_seconds,
                 "Give each probe this long (default 5; 20 for fix, configure and matrix)")
      ->type_name("SECONDS");
}

void add_trial_options(CLI::App& app, Invocation& invocation) {
  app.add_option("--launcher", invocation.launcher, "Run the kernels through this command: 'srun -p gpu'")
      ->type_name("COMMAND");
  app.add_flag("--build-only", invocation.build_only, "Run nothing");
  app.add_option("--deadline", invocation.deadline_seconds, "Give each build and run this long (default 300)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 86400).description(""));
}

// The option --some-name is sent as some_name.
void add_sent(CLI::App& app, Invocation& invocation, const std::string& name, const char* type, const char* help) {
  const auto take = [&invocation, key = replace_all(name, "-", "_")](const Strings& values) {
    for (const auto& value : values) invocation.sent.emplace(key, value);
  };
  app.add_option_function<Strings>("--" + name, take, help)->allow_extra_args(false)->type_name(type);
}

void add_report_options(CLI::App& app, Invocation& invocation) {
  add_sent(app, invocation, "host", "NAME", "Report under this name, not the machine's own");
  add_sent(app, invocation, "environment", "NAME", "Which of the host's images or module sets this is");
  add_sent(app, invocation, "pool", "NAME", "It is a short-lived runner of this pool, and expires quietly");
  add_sent(app, invocation, "label", "KEY=VALUE", "A label to find it by. Repeatable");
  app.add_flag("--verify", invocation.verify,
               "First build and run small kernels with the command, and report the outcome");
  add_trial_options(app, invocation);
}

void add_fleet_options(CLI::App& app, Invocation& invocation) {
  app.add_option("words", invocation.words, "The question, and what it is about");
  app.footer(R"(  syclcheck fleet --server URL [overview]      hosts by status, and findings by hosts affected
  ... hosts | groups | changes                 the hosts; equal ones grouped; what changed lately
  ... host NAME | history NAME | remove NAME   one host
  ... diff NAME [OTHER]                        its last change, two times, or two hosts
  ... what-if --assume nvidia-driver=580.65    which hosts and builds would break or heal
  ... capable -- COMPILER ARGS...              which hosts can build and run this
  ... tokens | new-token NAME | revoke ID      who may ask)");
  for (const auto& [name, help] : std::initializer_list<std::pair<const char*, const char*>>{
           {"status", "Select: validated, compatible, risky, incompatible or unknown"},
           {"label", "Select: KEY=VALUE, or KEY"},
           {"host", "Select by name; * stands for any text. For new-token: the hosts that it may report"},
           {"environment", "Select, or name one of a host's"},
           {"pool", "Select"},
           {"compiler", "Select: icpx, icpx@2025.3"},
           {"toolkit", "Select: cuda@12, rocm"},
           {"driver", "Select: 570, intel"},
           {"device", "Select: H100, sm_90"},
           {"finding", "Select by a rule's id"},
           {"group", "Select by the id that `groups` gives"},
           {"silent", "Select: true or false"},
           {"limit", "Show this many (default 100)"},
           {"offset", "Skip this many"},
           {"since", "For changes: a time, such as 2026-03-01T18:00 (UTC) or 12h"},
           {"from-time", "For diff: a time"},
           {"to-time", "For diff: a time"},
           {"to-environment", "For diff: that of the second side"},
           {"stage", "For capable: build, or run (the default), which needs both"},
           {"role", "For new-token: report, read or admin"}}) {
    add_sent(app, invocation, name, "TEXT", help);
  }
  app.add_flag("--csv", invocation.csv, "For hosts: write CSV");
}

void add_subcommands(CLI::App& app, Invocation& invocation) {
  const auto add = [&](Subcommand which, const char* name, const char* help) {
    return app.add_subcommand(name, help)
        ->footer("The options of `syclcheck --help` apply too.")
        ->preparse_callback([&invocation, which](size_t) { invocation.subcommand = which; });
  };
  const auto add_output = [&](CLI::App* subcommand) {
    subcommand->add_option("-o,--output", invocation.output, "Write to this file, not to standard output")
        ->type_name("FILE");
  };
  auto* explain = add(Subcommand::explain, "explain", "Why did it fail? Reads a log, or runs the command after `--`");
  explain->add_option("log", invocation.log, "A build or run log, plain or gzipped; - or nothing for standard input");
  add_output(explain);
  add(Subcommand::inspect, "inspect", "Will this built program or library run? It is only read")
      ->add_option("binary", invocation.binary, "A program, a shared library or a Python extension")
      ->required();
  add_trial_options(*add(Subcommand::verify, "verify",
                         "Build and run small kernels with the command after `--`, and record what passed"),
                    invocation);
  auto* fix = add(Subcommand::fix, "fix", "The smallest changes that make the command after `--` work");
  fix->add_flag("--verify", invocation.verify, "Offer a fix only once small kernels have been built and run with it");
  add_trial_options(*fix, invocation);
  auto* configure =
      add(Subcommand::configure, "configure", "Choose a SYCL toolchain and its flags for the GPUs at hand");
  configure
      ->add_option("--emit", invocation.emit,
                   "Write it as a command, a shell script, a CMake toolchain file or a preset")
      ->transform(CLI::IsMember(setup_forms(), CLI::ignore_case));
  add_output(configure);
  configure->add_flag("--force", invocation.force, "Replace that file if it exists");
  auto* matrix = add(Subcommand::matrix, "matrix", "Which compiler works with which toolkit, GCC or driver");
  matrix->add_option("--against", invocation.against, "What the columns are (default cuda)")
      ->transform(CLI::IsMember({"cuda", "rocm", "gcc", "nvidia-driver"}, CLI::ignore_case));
  matrix->add_flag("--all", invocation.all, "Every known release, not what is installed");
  add_output(add(Subcommand::probe, "probe",
                 "Write a snapshot of this machine, as JSON; `-- COMMAND` or -p adds those compilers"));
  auto* rules = add(Subcommand::rules, "rules", "Browse, test and update the knowledge");
  rules->footer(R"(  syclcheck rules [WORDS]          list the rules, search them, or show one by its id
  syclcheck rules test [DIR...]    lint a site's rules or a whole knowledge, and run the examples
  syclcheck rules bundle [DIR]     write a whole knowledge as one file
  syclcheck rules update SOURCE    install a newer bundle from a file or a URL, or from --server)");
  add_output(rules);
  rules->add_flag("--older", invocation.older, "For update: also install one that is not newer, to pin it");
  rules->add_option("--sha256", invocation.sha256, "For update: refuse a file with another digest")->type_name("HEX");
  rules->add_option("words", invocation.words, "A rule's id, or words to search for");
  rules->add_flag("--facts", invocation.list_facts, "List the facts that a rule can test");
  add(Subcommand::diff, "diff", "What differs between two snapshots, and which change turned the verdict")
      ->add_option("snapshots", invocation.words, "The earlier and the later one; `-- COMMAND` or -p adds builds")
      ->expected(2)
      ->required();
  add_report_options(
      *add(Subcommand::report, "report", "Send this machine, and `-- COMMAND` or -p, to the fleet of --server"),
      invocation);
  add_fleet_options(*add(Subcommand::fleet, "fleet", "Ask the daemon of --server about its fleet"), invocation);
}

[[noreturn]] void refuse_unknown(const std::string& word, const CLI::App& app) {
  if (!word.starts_with('-')) {
    Strings subcommands;
    for (const CLI::App* one : app.get_subcommands([](const CLI::App* /*any*/) { return true; }))
      subcommands.push_back(one->get_name());
    throw InputError("'" + printable(word) + "' is not a subcommand." + suggestion(word, subcommands) +
                     " A build command goes after `--`: syclcheck -- " + printable(word) + " ...");
  }
  Strings names;
  std::vector<const CLI::App*> scopes{&app};
  for (const CLI::App* subcommand : app.get_subcommands()) scopes.push_back(subcommand);
  for (const CLI::App* scope : scopes) {
    for (const CLI::Option* option : scope->get_options()) {
      for (const auto& name : option->get_lnames()) names.push_back("--" + name);
    }
  }
  const std::string name = word.substr(0, word.find('='));
  throw InputError("'" + printable(name) + "' is not an option. Did you mean '" + nearest(name, names) + "'?");
}

void check_subcommand(const Invocation& invocation) {
  const bool has_commands = !invocation.command.empty() || !invocation.build_folder.empty();
  if (invocation.subcommand == Subcommand::inspect && has_commands)
    throw InputError("inspect takes a built file, and no command");
  if (invocation.subcommand == Subcommand::explain &&
      (!invocation.build_folder.empty() || (has_commands && invocation.log != "-")))
    throw InputError("explain takes one log, or one command to run after `--`");
  if (has(std::array{Subcommand::configure, Subcommand::matrix}, invocation.subcommand) && has_commands)
    throw InputError("configure and matrix take no command: `syclcheck fix -- COMMAND` starts from one");
  if (invocation.subcommand != Subcommand::configure && !invocation.more_machines.empty())
    throw InputError("only configure takes --snapshot or --run-on more than once");
  if (invocation.subcommand != Subcommand::verify && invocation.subcommand != Subcommand::fix) return;
  const std::string name = invocation.subcommand == Subcommand::fix ? "fix" : "verify";
  if (invocation.command.empty()) {
    throw InputError(name + " needs a build command: syclcheck " + name + " -- COMPILER ARGS..." +
                     (has_commands ? " (`syclcheck -p BUILD_DIR` shows a folder's commands, each with its fix)" : ""));
  }
  const bool is_described =
      invocation.no_probe || !invocation.assume.empty() || !invocation.snapshot.empty() || !invocation.run_on.empty();
  if (is_described && (invocation.verify || name == "verify"))
    throw InputError("verify tries this machine as it is: it takes no --no-probe, --assume, --snapshot or --run-on");
}

void check_fleet_subcommand(const Invocation& invocation) {
  const bool describes = invocation.no_probe || !invocation.run_on.empty();
  if (invocation.subcommand == Subcommand::diff && (describes || !invocation.snapshot.empty()))
    throw InputError("diff takes two snapshots, and no --no-probe, --snapshot or --run-on");
  if (invocation.subcommand < Subcommand::report) return;
  if (invocation.server.empty()) throw InputError("name the fleet's daemon with --server URL");
  if (invocation.subcommand != Subcommand::report) return;
  if (describes || !invocation.assume.empty())
    throw InputError("report sends a machine as it is: it takes no --no-probe, --assume or --run-on");
  if (invocation.verify && (invocation.command.empty() || !invocation.snapshot.empty()))
    throw InputError("report --verify needs this machine, and a build command after `--`");
}

void check_values(const Invocation& invocation, bool has_separator) {
  constexpr double k_longest_timeout = 3600;
  const bool is_table = invocation.subcommand == Subcommand::matrix && invocation.format == Format::markdown;
  if (invocation.subcommand >= Subcommand::matrix && invocation.format > Format::json && !is_table) {
    throw InputError("--format " + std::string(name(invocation.format)) + " is for verdicts");
  }
  if (!invocation.emit.empty() && invocation.format != Format::text)
    throw InputError("give either --emit or --format, not both");
  const bool may_ask_daemon =
      invocation.subcommand >= Subcommand::report ||
      (has(std::array{Subcommand::check, Subcommand::fix, Subcommand::rules}, invocation.subcommand) &&
       !invocation.verify);
  if (!invocation.server.empty() &&
      (!may_ask_daemon || !invocation.rule_folders.empty() || !invocation.knowledge.empty())) {
    throw InputError(
        "--server is for verdicts, fix, rules, report and fleet, and goes with none of --rules, --knowledge and fix "
        "--verify: a daemon judges by its own rules, and the rest works on this machine");
  }
  check_fleet_subcommand(invocation);
  if (!(invocation.timeout_seconds > 0 && invocation.timeout_seconds <= k_longest_timeout)) {
    throw InputError("--timeout must be more than 0 and at most 3600 seconds");
  }
  check_subcommand(invocation);
  if (has_separator && invocation.command.empty()) throw InputError("there is no command after `--`");
  if (has_separator && !invocation.build_folder.empty())
    throw InputError("give either -p or a command after `--`, not both");
}

}  // namespace

Invocation parse_invocation(const Strings& arguments) {
  Invocation invocation;
  CLI::App app(k_description, "syclcheck");
  app.footer(k_footer)->allow_extras()->fallthrough()->require_subcommand(0, 1);
  app.get_formatter()->column_width(28);
  app.set_version_flag("--version", std::string("syclcheck ") + release());
  add_common_options(app, invocation);

  add_subcommands(app, invocation);

  const auto separator = std::ranges::find(arguments, "--");
  invocation.options.assign(arguments.begin(), separator);
  if (separator != arguments.end()) invocation.command.assign(separator + 1, arguments.end());
  try {
    app.parse(Strings(std::make_reverse_iterator(separator), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    invocation.help = app.help();
  } catch (const CLI::CallForVersion& version) {
    invocation.help = std::string(version.what()) + "\n";
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()));
  }
  if (!invocation.help.empty()) return invocation;
  if (const Strings unknown = app.remaining(true); !unknown.empty()) refuse_unknown(unknown.front(), app);
  // An empty value is what an unset shell variable leaves, and must not pass for "not given".
  for (const char* name : {"--snapshot", "--run-on", "--for", "--server", "--knowledge", "-p"}) {
    if (has(app.get_option(name)->results(), "")) throw InputError(std::string(name) + " has an empty value");
  }
  // Asking every toolchain at once takes long where the disk is cold.
  constexpr double k_survey_timeout = 20;
  if (invocation.tries_all_toolchains() && app.count("--timeout") == 0) invocation.timeout_seconds = k_survey_timeout;
  if (invocation.output == "-") invocation.output.clear();
  check_values(invocation, separator != arguments.end());
  return invocation;
}

}  // namespace syclcheck

#pragma once

#include "core/command/command.hpp"
#include "core/facts/inventory.hpp"
#include "core/facts/program.hpp"
#include "core/knowledge/edition.hpp"
#include "core/knowledge/rule.hpp"
#include "core/knowledge/waivers.hpp"

namespace syclcheck {

// From best to worst.
enum class Result : std::uint8_t { ok, risky, unknown, fails };
enum class Status : std::uint8_t { validated, compatible, risky, incompatible, unknown };

std::string_view name(Result result);
std::string_view name(Status status);

// A line of a log, without colours, timestamps and job prefixes.
struct LogLine {
  size_t number = 0;
  std::string text;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::note;
  Stage stage = Stage::build;
  Step step = Step::setup;
  std::string cause;
  std::string fix;
  Strings sources;
  std::string evidence;
  FactSet facts;  // Those that made the rule fire.
  // Its place among the verdict's configurations, for each that it applies to.
  std::vector<size_t> configurations;
  // If it is waived, it is a note, and `waived_severity` is what it would have been.
  std::optional<Waiver> waiver = {};
  Severity waived_severity = Severity::note;
  std::optional<Rung> rung = {};
  // For `explain`: the line that shows it and, where it is one of several candidates, the command that would tell.
  std::optional<LogLine> line = {};
  std::string check = {};
};

// A rule that could not be decided, or with no rule a stage that could not, and the facts that it lacks.
struct Unchecked {
  std::string rule;
  Stage stage = Stage::build;
  std::vector<Fact> missing;
};

// One distinct command, or pair of a compile and its link, as it was judged.
struct JudgedConfiguration {
  Strings command;  // The program and the flags that matter.
  Strings link;
  FactSet facts;  // The compiler, host side and toolkits that it selects.
  Strings targets;
  Result build = Result::ok;
  Result run = Result::unknown;
  size_t count = 1;
  Strings files;
  std::string source;  // One file that it compiles, for tools that want a place to show a finding.
};

// One device, and how far up the ladder programs get.
struct JudgedDevice {
  FactSet facts;               // Its own, and those of its driver, loader, adapter and selector.
  std::optional<Rung> broken;  // Nothing if it is usable.
  std::string rule;            // What is broken there.
  Result run = Result::unknown;
};

// One kernel of `verify`.
struct Trial {
  struct Run {
    std::string device;
    std::string outcome;  // passed, failed, or skipped where the device lacks what the kernel needs.
    std::string detail;
  };
  std::string kernel;
  bool built = false;
  std::string error;  // Why it was not built, or did not start.
  std::vector<Run> runs;
};

enum class Conclusion : std::uint8_t { toolchain, not_toolchain, not_known, no_failure };

std::string_view name(Conclusion conclusion);

// What `explain` made of a log.
struct LogSummary {
  std::string name;  // Its file; empty for a stream.
  size_t lines = 0;
  Conclusion conclusion = Conclusion::no_failure;
  std::vector<LogLine> first_error;                     // With the lines that follow it.
  std::vector<std::pair<std::string, size_t>> assumed;  // KEY=VALUE, and the line that says so.
};

// A changed command that works.
struct Fix {
  Command command;  // Its environment holds the variables to set.
  Strings changes;
  Strings parts;              // Those that it takes in the place of others, as "CUDA 12.4".
  Strings needs;              // What must be installed first.
  Strings gives_up;           // What the user asked for, and would lose.
  Strings cmake;              // The same changes as -D options.
  Strings modules;            // Those that lead to its parts.
  std::vector<Finding> left;  // The warnings that remain.
  Result build = Result::ok;
  Result run = Result::unknown;
  int cost = 0;          // For ranking alone.
  std::string verified;  // "built" or "ran", after --verify.

  Strings argv() const;
};

// What `fix` found.
struct Remedies {
  std::vector<Fix> fixes;  // Best first.
  Strings conflict;        // Without any: the facts that rule each other out.
};

struct Verdict {
  Result build = Result::ok;
  Result run = Result::unknown;
  bool validated = false;
  std::vector<Finding> findings;  // Errors first, the earliest in a build before the others.
  std::vector<Unchecked> unchecked;
  std::vector<Unchecked> unknown;
  std::vector<JudgedConfiguration> configurations;
  std::vector<JudgedDevice> devices;
  std::optional<Program> program;    // For `inspect`.
  std::optional<LogSummary> log;     // For `explain`.
  std::optional<Remedies> remedies;  // For `fix`.
  std::vector<Trial> trials;         // For `verify`.
  Strings notices;                   // What the user should know of how the verdict came about.
  bool whole_machine = false;
  Edition knowledge;
  // For a machine: every compiler with every toolkit, each with its first error or warning.
  std::vector<std::pair<JudgedConfiguration, std::string>> pairs;

  Status status() const;
  // Adds a finding unless an equal one is there, keeping the order.
  void add(Finding finding);
  // Adds a device, unless it is there with a result that is no worse.
  void add(const JudgedDevice& device);
  // Adds another verdict's configurations and findings. The results become the worse of the two.
  void merge(const Verdict& other);
};

const Finding* find_finding(const std::vector<Finding>& findings, const std::string& rule);

// Adds `entry` to the list, or its missing facts to the entry for the same rule and stage.
void add_unchecked(std::vector<Unchecked>& list, const Unchecked& entry);

}  // namespace syclcheck

// Asks a driver that understands -###: clang and its descendants, and GCC.
#include "core/probe/clang_installation.hpp"
#include "core/probe/dry_run.hpp"
#include "core/probe/gcc.hpp"
#include "core/probe/interview.hpp"
#include "core/probe/ocloc.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

// A SYCL command is shown with its link, where the device code is made, whether or not it links itself.
Strings dry_run_arguments(const Interview& interview, const Options& options, const std::string& source) {
  Strings argv{interview.path, "-###", "-v"};
  append(argv, options.harmless);
  if (one_of(options.language, {"cuda", "hip"})) append(argv, {"-c", "-x", options.language});
  argv.push_back(source);
  return argv;
}

void read_gcc(const Interview& interview, const std::string& output, const std::string& origin,
              CompilerReport& report) {
  Machine& machine = interview.machine;
  const std::string driver = capture(output, "^COLLECT_GCC=(.*)");
  report.compiler.set(Fact::compiler_wrapped, driver != interview.path, origin);
  const std::string error = capture(output, R"(^\S+ (?:fatal )?error: (.{1,300}))");
  report.dry_run.set(Fact::dry_run_accepted, error.empty(), origin);
  report.dry_run.set_text(Fact::dry_run_error, error, origin);
  if (const std::string folder = capture(output, R"(^LIBRARY_PATH=(?:[^:]*:)*?([^:]*/gcc/[^/:]+/\d[^/:]*)/)");
      !folder.empty()) {
    report.dry_run.override_with(describe_gcc(machine, folder));
    report.dry_run.erase(Fact::stdlib_has_headers);
  }
  report.dry_run.copy(Fact::gcc_version, report.compiler, Fact::compiler_version);
  const std::string sysroot = capture(output, R"(-isysroot "?([^" ]+))");
  const std::string includes = (sysroot.empty() ? machine.system_path("") : sysroot) + "/usr/include";
  report.dry_run.copy(Fact::glibc_version, describe_includes(machine, {includes}, origin), Fact::glibc_version);
}

// On its NVIDIA platform hipcc hands everything to an nvcc, which refuses -### or is not there.
void read_nvidia_platform(const std::string& output, const std::string& origin, CompilerReport& report) {
  const std::string nvcc = capture(output, R"(([^\s"]*\bnvcc)(?: fatal|"?: (?:command )?not found|"?: No such file))");
  if (nvcc.empty()) return;
  report.record = {"compiler", Outcome::found, origin, ""};
  report.compiler.set(Fact::compiler_family, "hipcc", origin);
  report.compiler.set(Fact::compiler_cuda_path, nvcc.starts_with('/') ? parent_path(parent_path(nvcc)) : nvcc, origin);
}

void read_host_side(Machine& machine, const DryRun& run, const std::string& origin, FactSet& facts) {
  for (const auto& candidate : capture_all(run.messages, "^Found candidate GCC installation: (.*)")) {
    machine.watch(parent_path(candidate));
  }
  if (const std::string folder = capture(run.messages, "^Selected GCC installation: (.*)"); !folder.empty()) {
    facts.override_with(describe_gcc(machine, folder));
    facts.erase(Fact::stdlib_has_headers);
  }
  const Strings compile = run.host_compile();
  Strings folders = values_of(
      compile, {"-internal-isystem", "-internal-externc-isystem", "-isystem", "-cxx-isystem", "-idirafter", "-I"});
  for (const auto& word : compile) {
    if (word.size() > 2 && word.starts_with("-I")) folders.push_back(word.substr(2));
  }
  if (!folders.empty()) facts.override_with(describe_includes(machine, folders, origin));
}

// Watches what the driver looked at to choose its toolkits and helpers, so that the cache sees a change there.
void watch_choices(const Interview& interview, const DryRun& run, const Options& options) {
  Machine& machine = interview.machine;
  const std::string search_path = variable(interview.environment, "PATH");
  for (const char* tool : {"gcc", "g++", "ptxas", "ocloc"}) {
    if (const std::string path = machine.which(tool, search_path); !path.empty())
      machine.watch(machine.real_path(path));
  }
  for (const auto& job : run.jobs) {
    if (job.front().starts_with('/')) machine.watch(job.front());
  }
  for (const auto& flag : options.harmless) {
    if (const size_t at = flag.find("=/"); at != std::string::npos) machine.watch(flag.substr(at + 1));
  }
  for (const char* place : {"/usr/lib/gcc", "/usr/include/c++", "/opt/rh"}) machine.watch(machine.system_path(place));
  for (const char* name : {"ICPXCFG", "ICXCFG"}) {
    if (interview.environment.contains(name)) machine.watch(variable(interview.environment, name));
  }
}

}  // namespace

CompilerReport ask_gnu_driver(const Interview& interview) {
  Machine& machine = interview.machine;
  const Command& command = interview.command;
  const std::string hint = guess_family(interview.path) == "hipcc" ? "hipcc" : "";
  const Options options =
      parse_options(Dialect::gnu, effective_arguments(command, hint, {}, interview.environment), command.directory);
  const std::string source = machine.scratch_file("probe.cpp");
  const std::string origin = interview.path + " -###";
  const ProcessResult result = machine.run(dry_run_arguments(interview, options, source), interview.environment);
  CompilerReport report = report_of(result, origin);
  if (hint == "hipcc") read_nvidia_platform(result.output, origin, report);
  const std::string family = report.compiler.text(Fact::compiler_family);
  if (family == "gcc") read_gcc(interview, result.output, origin, report);
  if (one_of(family, {"icpx", "dpcpp", "clang", "hipcc"}) && !report.compiler.knows(Fact::compiler_cuda_path)) {
    const DryRun run = DryRun::parse(result.output);
    // Without a job or an error this was no dry run: some wrappers answer everything with their banner.
    if (!run.jobs.empty() || contains(run.messages, "error")) report.dry_run = read_dry_run(run, origin);
    read_host_side(machine, run, origin, report.dry_run);
    describe_clang_installation(interview, run, options, report);
    ask_ocloc(interview, run, report.dry_run);
    watch_choices(interview, run, options);
  }
  if (machine.read(interview.path, 2) == "#!") report.compiler.set(Fact::compiler_wrapped, true, interview.path);
  return report;
}

}  // namespace syclcheck

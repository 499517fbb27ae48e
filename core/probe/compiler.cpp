#include "core/probe/compiler.hpp"

#include "core/probe/interview.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

using Ask = CompilerReport (*)(const Interview&);

Ask way_to_ask(std::string_view family) {
  if (family == "nvcc") return ask_nvcc;
  return family == "acpp" ? ask_adaptivecpp : ask_gnu_driver;
}

// Tries the way that the name suggests, then the one that the answer suggests, and last a plain --version.
CompilerReport identify(const Interview& interview) {
  if (interview.machine.scratch_file("probe.cpp").empty()) {
    return {.record = {"compiler", Outcome::failed, interview.path,
                       "cannot be asked, since no temporary file can be made in TMPDIR or /tmp"}};
  }
  std::vector<Ask> tried;
  CompilerReport report;
  for (Ask ask = way_to_ask(guess_family(interview.path)); !has(tried, ask);
       ask = way_to_ask(report.compiler.text(Fact::compiler_family))) {
    tried.push_back(ask);
    report = ask(interview);
    if (report.broke_down) return report;
  }
  if (report.compiler.knows(Fact::compiler_version) || report.compiler.knows(Fact::compiler_llvm)) return report;
  CompilerReport plain = report_of(interview.machine.run({interview.path, "--version"}, interview.environment),
                                   interview.path + " --version");
  if (!report.compiler.knows(Fact::compiler_family)) return plain;
  report.compiler.fill_from(plain.compiler);
  return report;
}

}  // namespace

std::string locate_compiler(Machine& machine, const std::string& name, const Environment& environment) {
  const auto is_masquerade = [&](const std::string& path) { return is_launcher(base_name(machine.real_path(path))); };
  if (contains(name, "/") && !is_masquerade(name)) return machine.is_program(name) ? name : std::string();
  for (const auto& path : machine.which_all(std::string(base_name(name)), variable(environment, "PATH"))) {
    if (!is_masquerade(path)) return path;
  }
  return {};
}

CompilerReport probe_compiler(Machine& machine, const Command& command) {
  const Environment environment = environment_of(command, machine.environment());
  const std::string path = locate_compiler(machine, command.program, environment);
  CompilerReport report;
  if (path.empty()) {
    report.record = {"compiler", Outcome::absent, command.program, "was not found"};
  } else {
    report = identify({machine, command, environment, path});
    report.compiler.set(Fact::compiler_path, path, contains(command.program, "/") ? "the command" : "PATH");
    Strings files{path, report.compiler.text(Fact::compiler_installed_dir) + "/clang",
                  report.compiler.text(Fact::runtime_library)};
    append(files, report.compiler.list(Fact::compiler_config_files));
    report.compiler.set(Fact::compiler_stamp, machine.stamp(files), path);
    // A wrapper reads files and variables that cannot be known.
    if (!report.compiler.is_not(Fact::compiler_wrapped)) machine.never_cache();
  }
  FactSet& compiler = report.compiler;
  compiler.set(Fact::compiler_found, !path.empty(), contains(command.program, "/") ? command.program : "PATH");
  compiler.set(Fact::compiler_names, Strings{command.program}, "the command");
  if (!path.empty()) compiler.set_text(Fact::compiler_problem, report.record.detail, report.record.origin);

  report.dry_run_key = dry_run_key(command, compiler.text(Fact::compiler_family), environment);
  return report;
}

std::optional<Strings> ask_cuda_archs(Machine& machine, const FactSet& compiler, Strings candidates) {
  const std::string family = compiler.text(Fact::compiler_family);
  if (!one_of(family, {"clang", "icpx", "dpcpp"})) return std::nullopt;
  // Some drivers name every architecture that they refuse, others only the first, so ask until none is refused.
  while (!candidates.empty()) {
    Strings argv{compiler.text(Fact::compiler_path), "-###", "-c", "-nocudalib", "-nocudainc",
                 "--no-cuda-version-check"};
    if (family != "clang") append(argv, {"-fsycl", "-fsycl-targets=nvptx64-nvidia-cuda"});
    for (const auto& arch : candidates) {
      if (family != "clang") argv.emplace_back("-Xsycl-target-backend");
      argv.push_back("--cuda-gpu-arch=" + arch);
    }
    argv.push_back(machine.scratch_file(family == "clang" ? "probe.cu" : "probe.cpp"));
    const ProcessResult result = machine.run(argv, machine.environment());
    const Strings refused = capture_all(result.output, R"(error: unsupported \w+ gpu architecture: (\w+))");
    if (std::erase_if(candidates, [&](const auto& arch) { return has(refused, arch); }) == 0) {
      return result.outcome == Outcome::found && contains(result.output, "\"-cc1\"") ? std::optional(candidates)
                                                                                     : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace syclcheck

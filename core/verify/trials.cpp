#include "core/verify/trials.hpp"

#include <sys/statvfs.h>

#include <array>
#include <filesystem>
#include <thread>

#include "core/command/options.hpp"
#include "core/knowledge/embedded.hpp"
#include "core/probe/compiler.hpp"
#include "core/util/error.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/folders.hpp"
#include "core/util/parallel.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

// In the order of their numbers in kernels/cases.hpp.
constexpr auto k_kernels =
    std::to_array<std::string_view>({"basic", "fp64-math", "std-math", "ldexp", "debug-library", "atomics"});
constexpr const char* k_main =
    "extern \"C\" int syclcheck_run(const char*);\nint main(int, char** argv) { return syclcheck_run(argv[1]); }\n";

// The user's flags without their files, and without what stops the compiler short of a program or writes beside it.
Strings flags_of(const Command& command, const Options& options) {
  Strings flags;
  const Strings& words = command.arguments;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (one_of(word, {"-o", "-x", "-MF", "-MT", "-MQ", "-MJ", "--output-file", "-odir"})) {
      ++i;
    } else if (
        !has(options.sources, word) && !has(options.objects, normal_path(command.directory, word)) &&
        !matches(
            word,
            R"(\A(?:-[cSE]|-MM?[DP]?|-M[FTQJ].+|-o[^pr].*|-x(?:c\+\+|cuda|hip)|--?(?:shared|compile|ptx|cubin|fatbin|save-temps.*|keep|output-file=.*)|-f(?:syntax-only|sycl-link|sycl-device-only))\z)")) {
      flags.push_back(one_of(word, {"-dc", "--device-c"}) ? "-rdc=true" : word);
    }
  }
  return flags;
}

std::string failure_of(const ProcessResult& result) {
  constexpr size_t k_longest = 300;
  if (result.outcome == Outcome::timed_out) return "it " + result.problem;
  std::string line =
      capture(result.output, R"((?i)^\s*(.*(?:what\(\)|\berror\b|fatal|undefined reference|Segmentation).*))");
  if (line.empty())
    line =
        result.problem.empty() ? "it ended with status " + std::to_string(result.exit_status) : "it " + result.problem;
  return printable(line.substr(0, k_longest));
}

void read_runs(const ProcessResult& result, Trial& trial) {
  bool ended = false;
  // A launcher may put its own labels in front of each line.
  for (const auto& line : split(result.output, "\n")) {
    const std::string event = capture(line, R"(syclcheck-(device|passed|failed|skipped|end)(?: |$))");
    const std::string text = printable(capture(line, R"(syclcheck-\w+ (.{0,300}))"));
    if (event == "device") trial.runs.push_back({text, "", ""});
    if (one_of(event, {"passed", "failed", "skipped"}) && !trial.runs.empty())
      trial.runs.back() = {trial.runs.back().device, event, text};
    ended = ended || event == "end";
  }
  if (ended && result.outcome == Outcome::found && result.exit_status == 0) return;
  if (trial.runs.empty()) {
    trial.error = failure_of(result);
  } else if (trial.runs.back().outcome != "failed") {
    trial.runs.back() = {trial.runs.back().device, "failed", failure_of(result)};
  }
}

class Workshop {
 public:
  // What a launcher starts elsewhere must be on a shared disk, which the working folder usually is.
  Workshop(Machine& machine, const TrialPlan& plan)
      : m_plan(plan),
        m_environment(environment_of(plan.command, machine.environment())),
        m_launcher(plan.launcher),
        m_compiler(locate_compiler(machine, plan.command.program, m_environment)),
        m_options(parse_options(dialect_of(plan.family), plan.command.arguments, plan.command.directory)) {
    if (!m_launcher.empty())
      m_launcher.front() = locate_compiler(
          machine, absolute_path(contains(m_launcher.front(), "/") ? plan.command.directory : "", m_launcher.front()),
          m_environment);
    if (!m_launcher.empty() && m_launcher.front().empty())
      throw InputError("--launcher: " + printable(plan.launcher.front()) + " is not found");
    const std::string temporary = variable(m_environment, "TMPDIR");
    m_place = !m_launcher.empty() ? plan.command.directory
                                  : absolute_path(plan.command.directory, temporary.empty() ? "/tmp" : temporary);
    if (m_place.empty()) throw InputError("--launcher builds in the working folder, which no longer exists");
    struct statvfs disk {};
    if (!plan.build_only && m_launcher.empty() && statvfs(m_place.c_str(), &disk) == 0 &&
        (disk.f_flag & ST_NOEXEC) != 0)
      refuse_place("programs may not run from there");
    m_folder = m_place + "/syclcheck-verify-XXXXXX";
    if (mkdtemp(m_folder.data()) == nullptr) refuse_place(std::generic_category().message(errno));
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop() {
    std::error_code ignored;
    std::filesystem::remove_all(m_folder, ignored);
  }

  // The kernels are system headers, so that the user's warning flags do not judge our style.
  void write_sources() const {
    const std::string include = "#include <syclcheck-kernel.hpp>\n";
    for (const auto& [name, text] : std::map<std::string, std::string>{
             {"cases.hpp", std::string(embedded_kernel_cases())},
             {"syclcheck-kernel.hpp",
              std::string(m_plan.language == "sycl" ? embedded_kernel_sycl() : embedded_kernel_cuda())},
             {source("program"), include + k_main},
             {source("library"), include},
             {source("caller"), k_main}}) {
      if (!replace_file(absolute_path(m_folder, name), text, 0644))
        refuse_place(std::generic_category().message(errno));
    }
  }

  Trial build(size_t number) const {
    Trial trial{std::string(k_kernels.at(number))};
    const bool nvcc = m_plan.family == "nvcc";
    const std::string program = m_folder + "/" + trial.kernel;
    const std::string library = m_folder + "/libkernel.so";
    std::vector<Strings> steps{{source("program"), "-o", program}};
    if (trial.kernel == "fp64-math" && m_options.optimization.empty()) steps.front().emplace_back("-O2");
    if (trial.kernel == "debug-library") {
      steps = {{source("library"), "-o", library, "-shared", "-g", "-O0"}, {source("caller"), library, "-o", program}};
      append(steps.front(), nvcc ? Strings{"-G", "-Xcompiler", "-fPIC"} : Strings{"-fPIC"});
    }
    Environment environment = m_environment;
    environment["TMPDIR"] = m_folder;
    for (const auto& step : steps) {
      // Sources stand before the user's libraries, and our flags after theirs.
      const auto first_flag = std::ranges::find(step, "-o");
      Strings argv{m_compiler};
      argv.insert(argv.end(), step.begin(), first_flag);
      append(argv, flags_of(m_plan.command, m_options));
      argv.insert(argv.end(), first_flag, step.end());
      append(argv, {"-isystem", m_folder, "-DSYCLCHECK_KERNEL=" + std::to_string(number)});
      append(argv, runtime_libraries());
      const ProcessResult result = run_process(argv, environment, m_plan.deadline);
      trial.built =
          result.outcome == Outcome::found && result.exit_status == 0 && std::filesystem::exists(*(first_flag + 1));
      if (trial.built) continue;
      if (const std::string lack = lack_of_room(m_folder, result.output); !lack.empty()) refuse_place(lack);
      trial.error = replace_all(failure_of(result), m_folder + "/", "");
      break;
    }
    return trial;
  }

  void run(Trial& trial) const {
    Strings argv = m_launcher;
    append(argv, {m_folder + "/" + trial.kernel, join(m_plan.kinds, ",")});
    read_runs(run_process(argv, m_environment, m_plan.deadline), trial);
    trial.error = replace_all(trial.error, m_folder + "/", "");
  }

 private:
  // Such a failure says nothing about the toolchain.
  [[noreturn]] void refuse_place(const std::string& reason) const {
    throw InputError("cannot build the kernels in " + printable(m_place) + ": " + reason +
                     (m_launcher.empty() ? ". TMPDIR names another folder" : ""));
  }

  std::string source(const std::string& name) const {
    return m_folder + "/" + name + (m_plan.language == "sycl" ? ".cpp" : m_plan.language == "cuda" ? ".cu" : ".hip");
  }

  // clang leaves it to the user to link the vendor's runtime, which a command that only compiles has not done.
  Strings runtime_libraries() const {
    if (m_plan.language == "sycl" || one_of(m_plan.family, {"nvcc", "hipcc"})) return {};
    if (m_plan.language == "hip") return {"--hip-link"};
    const std::string& root = m_plan.cuda_root;
    return {"-L" + root + "/lib64",
            "-L" + root + "/lib",
            "-L" + root + "/targets/x86_64-linux/lib",
            "-lcudart_static",
            "-ldl",
            "-lrt",
            "-pthread"};
  }

  const TrialPlan& m_plan;
  const Environment m_environment;
  Strings m_launcher;
  const std::string m_compiler;
  const Options m_options;
  std::string m_place;
  std::string m_folder;
};

bool has_outcome(const Trial& trial, std::string_view outcome) {
  return std::ranges::find(trial.runs, outcome, &Trial::Run::outcome) != trial.runs.end();
}

}  // namespace

std::vector<Trial> run_trials(Machine& machine, const TrialPlan& plan,
                              const std::function<void(const std::string&)>& progress) {
  const Workshop workshop(machine, plan);
  workshop.write_sources();
  std::vector<Trial> trials(k_kernels.size());
  std::mutex mutex;
  size_t steps = 0;
  const auto report = [&](const std::string& text) {
    const std::lock_guard lock(mutex);
    if (processes_are_interrupted()) return;
    progress("[" + std::to_string(++steps) + "/" + std::to_string(trials.size() * (plan.build_only ? 1 : 2)) + "] " +
             text);
  };
  // If the basic kernel cannot be built, the others would only say the same.
  const auto build = [&](size_t number) {
    trials[number] = workshop.build(number);
    report((trials[number].built ? "built " : "could not build ") + trials[number].kernel);
  };
  build(0);
  if (!trials.front().built) return {trials.front()};
  parallel_for(
      trials.size() - 1, [&](size_t index) { build(index + 1); }, std::thread::hardware_concurrency());
  for (auto& trial : trials) {
    if (plan.build_only || !trial.built) continue;
    workshop.run(trial);
    report((trial.runs.empty() ? "could not run " : "ran ") + trial.kernel);
    if (!has_outcome(trials.front(), "passed")) break;
  }
  return trials;
}

FactSet summarise_trials(const std::vector<Trial>& trials) {
  constexpr const char* k_origin = "syclcheck verify";
  std::map<Fact, Strings> lists{
      {Fact::validation_built, {}}, {Fact::validation_ran, {}}, {Fact::validation_devices, {}}};
  FactSet facts;
  bool complete = has_outcome(trials.front(), "passed");
  for (const auto& trial : trials) {
    std::string error = trial.error;
    for (const auto& run : trial.runs) {
      if (run.outcome == "passed") add_once(lists[Fact::validation_devices], run.device);
      if (run.outcome == "failed" && error.empty()) error = "on " + run.device + ", " + run.detail;
    }
    lists[trial.built ? Fact::validation_built : Fact::validation_unbuilt].push_back(trial.kernel);
    if (trial.built && !error.empty()) lists[Fact::validation_failed].push_back(trial.kernel);
    if (error.empty() && has_outcome(trial, "passed")) lists[Fact::validation_ran].push_back(trial.kernel);
    if (!facts.knows(Fact::validation_error)) facts.set_text(Fact::validation_error, error, k_origin);
    complete = complete && error.empty() && !trial.runs.empty();
  }
  for (const auto& [fact, list] : lists) facts.set(fact, list, k_origin);
  facts.set(Fact::validation_has_working_device, has_outcome(trials.front(), "passed"), k_origin);
  facts.set(Fact::validation_complete, complete, k_origin);
  return facts;
}

}  // namespace syclcheck

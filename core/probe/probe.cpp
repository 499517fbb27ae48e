#include "core/probe/probe.hpp"

#include <future>
#include <nlohmann/json.hpp>
#include <set>

#include "core/command/target.hpp"
#include "core/facts/snapshot.hpp"
#include "core/probe/compiler.hpp"
#include "core/probe/device_probe.hpp"
#include "core/probe/driver_files.hpp"
#include "core/probe/drivers.hpp"
#include "core/probe/managed.hpp"
#include "core/probe/survey.hpp"
#include "core/probe/sycl_runtime.hpp"
#include "core/probe/system.hpp"
#include "core/probe/toolkits.hpp"
#include "core/probe/validations.hpp"
#include "core/util/parallel.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

// Equal for commands of which the probes would learn the same, in whichever dialect they turn out to be.
std::string probe_key(const Command& command) {
  return dry_run_key(command, parse_options(Dialect::gnu, command.arguments, command.directory)) + "\n" +
         dry_run_key(command, parse_options(Dialect::nvcc, command.arguments, command.directory));
}

std::vector<Command> commands_to_ask(Machine& machine, const ProbeRequest& request, const Strings& prefixes) {
  std::vector<Command> commands;
  std::set<std::string> seen;
  const auto add = [&](const Command& command) {
    if (seen.insert(probe_key(command)).second) commands.push_back(command);
  };
  if (request.survey) {
    // A snapshot must answer for a command under any of a compiler's names.
    const Strings found = find_compilers(machine, prefixes);
    for (const auto& program : request.for_snapshot ? found : without_aliases(machine, found))
      add({program, {}, "/", {}, {}});
  }
  std::ranges::for_each(request.commands, add);
  return commands;
}

// What has to be probed beside the compilers. It is first guessed from the commands, so that it can start at once, and
// then completed from what the compilers said.
struct Needs {
  bool nvidia = false;
  bool intel = false;
  bool amd = false;
  Strings cuda_roots;
  Strings rocm_roots;

  void add(const Command& command, const FactSet& compiler, const FactSet& dry_run, const Environment& base) {
    const Environment environment = environment_of(command, base);
    const Options options = options_of(command, compiler, environment);
    Strings kinds;
    for (const auto& target : plan_targets(options, compiler, environment)) kinds.push_back(target.kind);
    for (const auto& target : dry_run.list(Fact::dry_run_targets)) kinds.push_back(target.substr(0, target.find(':')));
    const bool generic = has(kinds, "generic");
    intel = intel || generic || has(kinds, "spirv") || has(kinds, "intel-gpu") || has(kinds, "intel-cpu");
    if (generic || has(kinds, "nvptx")) {
      nvidia = true;
      for (const auto& root : {options.cuda_path, variable(environment, "ACPP_CUDA_PATH"),
                               compiler.text(Fact::compiler_cuda_path), dry_run.text(Fact::dry_run_cuda_path)}) {
        if (!root.empty()) add_once(cuda_roots, root);
      }
    }
    if (generic || has(kinds, "amdgcn")) {
      amd = true;
      for (const auto& root :
           {options.rocm_path, variable(environment, "ROCM_PATH"), variable(environment, "ACPP_ROCM_PATH"),
            compiler.text(Fact::compiler_rocm_path), dry_run.text(Fact::dry_run_rocm_path)}) {
        if (!root.empty()) add_once(rocm_roots, root);
      }
    }
  }
};

class Prober {
 public:
  Prober(Machine& machine, const ProbeRequest& request)
      : m_machine(machine), m_request(request), m_toolkits(machine, m_inventory) {}

  Inventory run() {
    m_inventory.probed = true;
    Strings searched = expand_search(m_machine, m_request.search);
    if (m_request.managed) add_managed_prefixes(m_machine, m_request.commands, searched, m_inventory.system);
    const std::vector<Command> commands = commands_to_ask(m_machine, m_request, searched);
    std::vector<CompilerReport> reports(commands.size());
    auto asking = std::async(std::launch::async, [&] {
      parallel_for(commands.size(), [&](size_t i) { reports[i] = ask_compiler(commands[i]); });
    });

    Needs needs;
    needs.nvidia = needs.intel = needs.amd = m_request.survey || m_request.every_toolkit;
    Strings prefixes = searched;
    for (const auto& command : m_request.commands) {
      FactSet guess;
      guess.set_text(Fact::compiler_family, guess_family(command.program), "");
      needs.add(command, guess, {}, m_machine.environment());
      const std::string path =
          locate_compiler(m_machine, command.program, environment_of(command, m_machine.environment()));
      for (const auto& prefix : own_environment(m_machine, path)) add_once(prefixes, prefix);
    }
    probe_system(m_machine, m_inventory);
    if (m_request.survey) m_inventory.system.set(Fact::system_searched, usual_compiler_names(), "PATH");
    satisfy(needs, prefixes);
    m_toolkits.find_gcc(prefixes);

    asking.get();
    for (size_t i = 0; i < commands.size(); ++i) {
      needs.add(commands[i], reports[i].compiler, reports[i].dry_run, m_machine.environment());
    }
    satisfy(needs, prefixes);
    for (size_t i = 0; i < commands.size(); ++i) add_compiler(commands[i], reports[i]);
    read_validations(m_machine, m_inventory);
    satisfy(needs, prefixes);
    if (m_request.neighbours && !m_request.commands.empty())
      m_toolkits.add_neighbours(m_request.survey || m_request.every_toolkit);
    m_devices.finish(m_inventory);
    examine_runtimes();
    return std::move(m_inventory);
  }

 private:
  CompilerReport ask_compiler(const Command& command) {
    CompilerReport report = probe_compiler(m_machine, command);
    if (!command.arguments.empty()) return report;
    // Without flags, the host side that it chose is the compiler's own default.
    for (const auto& [fact, known] : report.dry_run) {
      const auto name = info(fact).name;
      if (name.starts_with("gcc.") || name.starts_with("host.") || name.starts_with("glibc.") ||
          name.starts_with("stdlib.")) {
        report.compiler.copy(fact, report.dry_run, fact);
      }
    }
    if (const auto archs = ask_cuda_archs(m_machine, report.compiler, m_request.archs_to_try)) {
      report.compiler.set(Fact::compiler_cuda_archs, *archs, report.record.origin);
    }
    return report;
  }

  void satisfy(const Needs& needs, const Strings& prefixes) {
    // A validation may have run on a CPU.
    const bool cpus = m_request.survey || m_request.cpus || !m_inventory.validations.empty();
    if (m_request.drivers)
      m_devices.start({needs.nvidia, needs.intel, needs.amd, cpus}, [&] { return choose_loaders(); });
    if (needs.nvidia) m_toolkits.find_cuda(prefixes, needs.cuda_roots, m_request.survey || m_request.every_toolkit);
    if (needs.amd) m_toolkits.find_rocm(prefixes, needs.rocm_roots);
  }

  void add_compiler(const Command& command, CompilerReport& report) {
    m_toolkits.follow_ptxas(report.dry_run);
    if (!report.dry_run.empty()) m_inventory.dry_runs[report.dry_run_key] = report.dry_run;
    const auto same = std::ranges::find_if(m_inventory.compilers, [&](const FactSet& compiler) {
      return has(compiler.list(Fact::compiler_names), command.program);
    });
    if (same != m_inventory.compilers.end()) {
      same->fill_from(report.compiler);
    } else {
      m_inventory.compilers.push_back(report.compiler);
      m_inventory.probes.push_back(report.record);
    }
  }

  // A conda compiler's runtime takes the loaders beside it, whatever the library path holds.
  Loaders choose_loaders() {
    Loaders loaders;
    if (const auto file = m_process.locate("libOpenCL.so.1")) loaders.opencl.path = file->path();
    Strings programs;
    for (const auto& command : m_request.commands) programs.push_back(command.program);
    if (m_request.survey) append(programs, {"icpx", "clang++"});
    for (const auto& program : programs) {
      const std::string path = locate_compiler(m_machine, program, m_environment);
      const std::string folder = parent_path(parent_path(path)) + "/lib/";
      if (path.empty() || !m_machine.exists(folder + "libsycl.so")) continue;
      if (m_machine.exists(folder + "libOpenCL.so.1")) loaders.opencl.path = folder + "libOpenCL.so.1";
      if (m_machine.exists(folder + loaders.level_zero)) loaders.level_zero.insert(0, folder);
      break;
    }
    return loaders;
  }

  // Whether an adapter would load matters only where there is a GPU for it.
  void examine_runtimes() {
    Runtime& runtime = m_inventory.runtime;
    if (m_request.for_snapshot) {
      runtime.sycl = find_sycl_runtimes(m_process);
      if (const auto library = m_process.locate("libstdc++.so.6")) {
        m_inventory.system.set_version(Fact::system_glibcxx,
                                       newest_version(library->defined_versions(), "GLIBCXX_").text(), library->path());
      }
    }
    if (std::ranges::all_of(runtime.devices,
                            [](const FactSet& device) { return device.text(Fact::device_vendor) == "cpu"; }))
      return;
    std::map<std::string, FactSet> described;
    for (auto& compiler : m_inventory.compilers) {
      if (!compiler.knows(Fact::runtime_library)) continue;
      const auto [entry, is_new] = described.try_emplace(compiler.text(Fact::runtime_library));
      Loader trial = m_process;
      if (const auto libsycl = is_new ? trial.open(entry->first).object : nullptr)
        entry->second = describe_sycl_runtime(trial, libsycl);
      compiler.override_with(entry->second);
    }
  }

  Machine& m_machine;
  const ProbeRequest& m_request;
  Inventory m_inventory;
  Toolkits m_toolkits;
  // A single command's own assignments, such as CUDA_VISIBLE_DEVICES, are the program's too.
  const Environment m_environment = m_request.commands.size() == 1
                                        ? environment_of(m_request.commands.front(), m_machine.environment())
                                        : m_machine.environment();
  const Loader m_process{m_machine, m_environment};
  DeviceProbe m_devices{
      m_machine, m_environment, m_process,
      m_request.survey && (m_request.for_snapshot || m_request.demands_device || !nvidia_looks_ready(m_machine))};
};

}  // namespace

Inventory probe(Machine& machine, const ProbeRequest& request) {
  Inventory inventory = Prober(machine, request).run();
  machine.remove_scratch();
  return inventory;
}

bool add_neighbours(Machine& machine, Inventory& inventory) {
  return Toolkits(machine, inventory).add_neighbours(false);
}

std::string question_of(const ProbeRequest& request) {
  Strings parts{"inventory",
                request.survey ? "survey" : "",
                request.every_toolkit ? "every toolkit" : "",
                request.drivers ? "drivers" : "",
                request.cpus ? "cpus" : "",
                request.for_snapshot ? "snapshot" : "",
                request.demands_device ? "device" : "",
                request.managed ? "managed" : "",
                request.neighbours ? "neighbours" : "",
                join(request.search, ":"),
                join(request.archs_to_try, " ")};
  for (const auto& command : request.commands) parts.push_back(probe_key(command));
  return join(parts, "\n");
}

Inventory probe(Machine& machine, const ProbeRequest& request, const Cache& cache) {
  const std::string question = question_of(request);
  Dependencies dependencies;
  if (const auto stored = cache.find(question, &dependencies)) {
    machine.adopt(dependencies);
    return inventory_from_json(parse_json(*stored, "the cache"), "the cache");
  }
  Inventory inventory = probe(machine, request);
  const std::string text = dump_json(to_json(inventory), -1);
  // JSON cannot hold a path that is not UTF-8, and would give back another.
  if (machine.cacheable() && !contains(text, "\xef\xbf\xbd")) cache.store({question}, text, machine.dependencies());
  return inventory;
}

}  // namespace syclcheck

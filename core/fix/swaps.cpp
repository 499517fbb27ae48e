#include "core/fix/swaps.hpp"

#include "core/command/options.hpp"
#include "core/fix/arguments.hpp"
#include "core/fix/packages.hpp"
#include "core/judge/typical_job.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

std::string family_of(const FactSet& used) {
  return used.knows(Fact::compiler_family) ? used.text(Fact::compiler_family)
                                           : guess_family(used.text(Fact::compiler_program));
}

// Those that take the command's sources and flags, the nearest first.
Strings families_for(const FactSet& used) {
  const std::string family = family_of(used);
  if (family == "dpcpp") return {"dpcpp", "icpx"};
  if (family == "icpx" || (used.is(Fact::flags_sycl) && !one_of(family, {"acpp", "nvcc"}))) return {"icpx", "dpcpp"};
  // Another nvcc is another toolkit.
  if (family == "nvcc" && !used.is_not(Fact::compiler_found)) return {};
  return {family};
}

void pass(Change& change, const Strings& remove, const Strings& add, const FactSet& used) {
  change.edit = [=](Strings& arguments) { replace_flags(arguments, remove, add); };
  change.text = "pass " + quote_words(add);
  change.steps = change.part == "gcc" || used.text(Fact::target_pipeline) == "dpcpp" ? "both" : "compile";
}

// MPI's wrappers can be told which compiler to run. Any other has to go.
void use_program(Change& change, const std::string& program, const FactSet& used) {
  const std::string wrapper(base_name(used.text(Fact::compiler_program)));
  if (!wrapper.starts_with("mpi")) {
    change.program = program;
    change.text = "use " + quote_word(program);
    if (!used.is(Fact::compiler_wrapped) || !guess_family(wrapper).empty()) return;
    change.gives_up = "The wrapper " + wrapper + ", and the flags and libraries that it adds.";
    change.cost += cost::k_lost_devices;
    return;
  }
  Strings assignments;
  for (const auto& name : wrapper.starts_with("mpii") ? Strings{"I_MPI_CXX"} : Strings{"OMPI_CXX", "MPICH_CXX"}) {
    change.environment[name] = program;
    assignments.push_back(name + "=" + quote_word(program));
  }
  change.real_compiler = program;
  change.text = "set " + join(assignments, " and ");
}

void use_toolkit(Change& change, const std::string& root, const std::string& nvcc, const FactSet& used) {
  if (family_of(used) == "nvcc") return use_program(change, nvcc, used);
  const std::string flag = change.part + "-path=";
  pass(change, {"--" + flag, "--acpp-" + flag, "--hipsycl-" + flag}, {toolkit_flag(family_of(used), change.part, root)},
       used);
}

// Before LLVM 16, a GCC can only be named by its prefix, under which the newest is taken.
bool names_gcc_by_prefix(const FactSet& used) {
  return family_of(used) != "nvcc" && surely(used.version(Fact::compiler_llvm), Comparison::less, "16");
}

void use_gcc(Change& change, const std::string& folder, const std::string& driver, const FactSet& used) {
  if (family_of(used) == "nvcc") return pass(change, {"-ccbin=", "-compiler-bindir="}, {"-ccbin", driver}, used);
  pass(change, {"--gcc-install-dir=", "--gcc-toolchain="},
       {names_gcc_by_prefix(used) ? "--gcc-toolchain=" + normal_path(folder, "../../../..")
                                  : "--gcc-install-dir=" + folder},
       used);
}

using Ranked = std::vector<std::pair<Version, Change>>;

Ranked installed_cuda(const Inventory& inventory, const FactSet& used) {
  Ranked found;
  for (const auto& toolkit : inventory.cuda) {
    if (!toolkit.is(Fact::cuda_usable) || !toolkit.is(Fact::ptxas_found) || !toolkit.knows(Fact::cuda_version) ||
        (family_of(used) == "nvcc" && !toolkit.knows(Fact::cuda_nvcc)))
      continue;
    const Version version = toolkit.version(Fact::cuda_version).low;
    Change change{.part = "cuda",
                  .label = "CUDA " + version.prefix(2).text(),
                  .cost = cost::k_toolkit,
                  .place = toolkit.text(Fact::cuda_path),
                  .substitute = {&toolkit}};
    use_toolkit(change, change.place, toolkit.text(Fact::cuda_nvcc), used);
    found.emplace_back(version, std::move(change));
  }
  return found;
}

Ranked installed_rocm(const Inventory& inventory, const FactSet& used) {
  Ranked found;
  for (const auto& rocm : inventory.rocm) {
    if (!rocm.is(Fact::rocm_present)) continue;
    Change change{.part = "rocm",
                  .label = std::string(trim("ROCm " + rocm.text(Fact::rocm_version))),
                  .cost = cost::k_toolkit,
                  .place = rocm.text(Fact::rocm_path)};
    use_toolkit(change, change.place, "", used);
    found.emplace_back(rocm.version(Fact::rocm_version).low, std::move(change));
  }
  return found;
}

Ranked installed_gcc(const Inventory& inventory, const FactSet& used) {
  Ranked found;
  const bool nvcc = family_of(used) == "nvcc";
  for (const auto& gcc : inventory.gcc) {
    if (!gcc.is(Fact::stdlib_has_headers) || (nvcc && !gcc.knows(Fact::gcc_driver))) continue;
    Change change{.part = "gcc",
                  .label = "GCC " + gcc.text(Fact::gcc_version),
                  .cost = cost::k_gcc,
                  .place = gcc.text(Fact::gcc_path),
                  .substitute = {nullptr, &gcc}};
    use_gcc(change, change.place, gcc.text(Fact::gcc_driver), used);
    const bool shares_prefix = std::ranges::any_of(inventory.gcc, [&](const FactSet& other) {
      return &other != &gcc && parent_path(other.text(Fact::gcc_path)) == parent_path(change.place);
    });
    if (!shares_prefix || !names_gcc_by_prefix(used))
      found.emplace_back(gcc.version(Fact::gcc_version).low, std::move(change));
  }
  return found;
}

Ranked installed_compilers(const Inventory& inventory, const FactSet& used) {
  Ranked found;
  for (const FactSet* compiler : distinct_compilers(inventory)) {
    const std::string family = compiler->text(Fact::compiler_family);
    const std::string path = compiler->text(Fact::compiler_path);
    if (!has(families_for(used), family) || (compiler->is(Fact::compiler_wrapped) && guess_family(path).empty()))
      continue;
    Change change{.part = "compiler",
                  .label = compiler_label(*compiler),
                  .cost = cost::k_compiler + (family == families_for(used).front() ? 0 : 1),
                  .place = path};
    use_program(change, path, used);
    const Fact age = compiler->knows(Fact::compiler_version) ? Fact::compiler_version : Fact::compiler_llvm;
    found.emplace_back(compiler->version(age).low, std::move(change));
  }
  return found;
}

// Where the usual packages put it.
void use_release(Change& change, const FactSet& used) {
  const std::string& release = change.release;
  const std::string package = package_of(used, change.part);
  const std::string cpu = used.knows(Fact::system_cpu) ? used.text(Fact::system_cpu) : "x86_64";
  change.assume = {change.part + "=" + (change.part == "compiler" ? package + "@" : "") + release};
  if (package == "cuda" || package == "nvcc") {
    const std::string root = "/usr/local/cuda-" + release;
    use_toolkit(change, root, root + "/bin/nvcc", used);
    if (family_of(used) == "nvcc") change.assume = {"cuda=" + release, "compiler=nvcc@" + release};
  } else if (package == "rocm") {
    use_toolkit(change, "/opt/rocm", "", used);
  } else if (package == "gcc") {
    use_gcc(change, "/usr/lib/gcc/" + cpu + "-linux-gnu/" + release, "g++-" + release, used);
  } else if (package == "icpx") {
    use_program(change, "/opt/intel/oneapi/compiler/" + release + "/bin/icpx", used);
    const Strings kinds = used.list(Fact::target_siblings);
    if (has(kinds, "nvptx") || has(kinds, "amdgcn"))
      change.needs =
          "Where the program runs, install that release's adapter for CUDA or HIP, which icpx comes without.";
  } else if (change.part == "compiler") {
    use_program(change, package == "clang" ? "clang++-" + release : usual_program(package), used);
  }
  if (!change.text.empty()) change.text = "Then " + change.text + ", or wherever it was installed";
}

}  // namespace

Strings parts_behind(const Fault& fault) {
  Strings parts = fault.world.knowledge.find_rule(fault.finding.rule)->detail->try_another;
  if (fault.rests_on({"cuda.", "ptxas.", "dry_run.toolkit_error"}) && fault.facts.text(Fact::target_kind) != "amdgcn")
    add_once(parts, "cuda");
  if (fault.rests_on({"rocm."})) add_once(parts, "rocm");
  if (fault.rests_on({"gcc.", "host."})) add_once(parts, "gcc");
  if (fault.rests_on({"compiler.", "runtime.", "arch.in_compiler", "target.accepted", "image.ptx"}))
    add_once(parts,
             family_of(fault.facts) == "nvcc" && !fault.facts.is_not(Fact::compiler_found) ? "cuda" : "compiler");
  if (fault.rests_on({"nvidia.driver", "nvidia.cuda", "nvidia.max_"})) add_once(parts, "nvidia-driver");
  return parts;
}

std::vector<Change> installed(const World& world, const FactSet& used, const std::string& part) {
  const Assumptions& assumed = world.assumed;
  const bool has_compiler = !assumed.compiler.knows(Fact::compiler_family);
  Ranked found;
  if (part == "cuda" && assumed.cuda.empty() && (has_compiler || family_of(used) != "nvcc"))
    found = installed_cuda(world.inventory, used);
  if (part == "rocm" && assumed.rocm.empty()) found = installed_rocm(world.inventory, used);
  if (part == "gcc" && !assumed.host.knows(Fact::gcc_version)) found = installed_gcc(world.inventory, used);
  if (part == "compiler" && has_compiler) found = installed_compilers(world.inventory, used);
  std::ranges::stable_sort(found, [](const auto& a, const auto& b) { return b.first < a.first; });
  std::vector<Change> changes;
  for (auto& [version, change] : found) {
    change.text = change.label + " is installed: " + change.text;
    changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<Change> installable(const World& world, const FactSet& used, const std::string& part) {
  std::vector<Change> changes;
  const std::string package = package_of(used, part);
  if (package.empty() || (part == "compiler" && package == "gcc") ||
      (part == "gcc" && used.text(Fact::os_name) == "windows"))
    return changes;
  const std::string title = title_of(world.knowledge, package);
  for (const auto& release : releases_of(world.knowledge, package)) {
    // A driver needs root and a reboot.
    const int price = cost::k_install + (part == "nvidia-driver" ? cost::k_toolkit : 0);
    use_release(changes.emplace_back(Change{
                    .part = part, .label = title + " " + release, .cost = price, .release = release, .used = used}),
                used);
  }
  return changes;
}

std::string package_of(const FactSet& used, const std::string& part) {
  if (part != "compiler") return part;
  const Strings families = families_for(used);
  return families.empty() ? std::string() : families.front();
}

bool is_in_use(const Change& change, const FactSet& used) {
  return !change.place.empty() &&
         one_of(change.place, {used.text(Fact::cuda_path), used.text(Fact::rocm_path), used.text(Fact::compiler_path)});
}

}  // namespace syclcheck

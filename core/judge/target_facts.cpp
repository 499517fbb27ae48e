#include "core/judge/target_facts.hpp"

#include "core/judge/devices.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_command = "the command";
constexpr const char* k_arch_table = "nvidia-archs";

void set_truth(FactSet& facts, Fact fact, Truth value, const std::string& origin) {
  if (value != Truth::unknown) facts.set(fact, value == Truth::yes, origin);
}

Truth holds(const FactSet& facts, Fact value, Comparison comparison, Fact bound) {
  return compare(facts.version(value), comparison, facts.version(bound));
}

// Whether the toolkit supports the architecture, given the table's row for it.
Truth in_toolkit(const FactSet& toolkit, const std::string& arch, const FactSet& row) {
  if (toolkit.knows(Fact::ptxas_archs)) return truth(has(toolkit.list(Fact::ptxas_archs), arch));
  if (!toolkit.knows(Fact::ptxas_version)) return Truth::unknown;
  if (!row.knows(Fact::arch_first_cuda))
    return toolkit.is_not(Fact::cuda_newer_than_known) ? Truth::no : Truth::unknown;
  const VersionRange version = toolkit.version(Fact::ptxas_version);
  const Truth dropped = row.knows(Fact::arch_last_cuda)
                            ? compare(version, Comparison::greater, row.version(Fact::arch_last_cuda))
                            : Truth::no;
  return both(compare(version, Comparison::at_least, row.version(Fact::arch_first_cuda)), negate(dropped));
}

void add_compiler_support(const Target& target, const std::string& arch, FactSet& facts) {
  const Strings rejected = facts.list(Fact::dry_run_rejected);
  const std::string asked = facts.origin(Fact::dry_run_rejected);
  if (has(rejected, arch)) {
    facts.set(Fact::arch_in_compiler, false, asked);
  } else if (has(facts.list(Fact::dry_run_targets), target.kind + ":" + arch)) {
    facts.set(Fact::arch_in_compiler, true, asked);
  } else if (facts.knows(Fact::compiler_cuda_archs) && target.kind == "nvptx" && facts.knows(Fact::arch_first_cuda)) {
    facts.set(Fact::arch_in_compiler, has(facts.list(Fact::compiler_cuda_archs), arch),
              facts.origin(Fact::compiler_cuda_archs));
  } else if (target.kind == "nvptx" && facts.knows(Fact::arch_first_llvm)) {
    set_truth(facts, Fact::arch_in_compiler,
              holds(facts, Fact::compiler_arch_level, Comparison::at_least, Fact::arch_first_llvm),
              facts.origin(Fact::arch_first_llvm));
  } else if (target.kind == "nvptx" && facts.is_not(Fact::compiler_newer_than_known)) {
    facts.set(Fact::arch_in_compiler, false, "no known release has it");
  }
}

// DPC++ keeps a list of nvidia_gpu_* names of its own, shorter than that of --cuda-gpu-arch at both ends.
Truth accepts_name(const Target& target, const FactSet& facts) {
  if (target.kind == "invalid" || has(facts.list(Fact::dry_run_rejected), target.name)) return Truth::no;
  if (!target.is_alias || target.kind != "nvptx" || facts.is(Fact::dry_run_accepted)) return Truth::yes;
  if (!facts.knows(Fact::arch_capability))
    return facts.is_not(Fact::compiler_newer_than_known) ? Truth::no : Truth::unknown;
  if (surely(facts.version(Fact::arch_capability), Comparison::less, "5")) return Truth::no;
  const bool suffixed = !matches(target.arch, R"(\d$)");
  if (suffixed && facts.is_not(Fact::compiler_has_suffixed_alias)) return Truth::no;
  return both(holds(facts, Fact::arch_capability, Comparison::at_most, Fact::compiler_newest_alias),
              negate(truth(facts.is_not(Fact::arch_in_compiler))));
}

std::string nearest_target(const World& world, const Target& target) {
  if (target.pipeline == "acpp") return nearest(target.name, {"generic", "omp", "cuda", "hip", "cuda-nvcxx"});
  Strings names{"spir64", "spir64_gen", "spir64_x86_64", "nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa", "native_cpu"};
  const std::string number = capture(lower(target.name), R"((?:sm|compute)\D?(\d{2,3}[af]?)$)");
  if (!number.empty()) return "nvidia_gpu_sm_" + number;
  if (const std::string gfx = capture(lower(target.name), R"((gfx\w+))"); !gfx.empty()) return "amd_gpu_" + gfx;
  if (matches(lower(target.name), "^(?:nv|cuda)")) return "nvptx64-nvidia-cuda";
  append(names, world.knowledge.table("intel-gpus").keys());
  return nearest(target.name, names);
}

// clang asks for the PTX ISA of the toolkit that it sees, up to the newest that it knows; nvcc for its own.
void add_ptx(const World& world, const Target& target, FactSet& facts) {
  facts.set(Fact::image_has_cubin, target.cubin, k_command);
  if (target.ptx) {
    facts.set(Fact::image_has_ptx, *target.ptx, k_command);
  } else {
    facts.copy(Fact::image_has_ptx, facts, Fact::compiler_embeds_ptx);
  }
  if (facts.knows(Fact::image_ptx)) return;
  const FactSet toolkit = facts.knows(Fact::cuda_version)
                              ? world.knowledge.table("ptxas-releases").look_up(facts.version(Fact::cuda_version))
                              : FactSet();
  const VersionRange own = toolkit.version(Fact::ptxas_max_ptx);
  const VersionRange limit = facts.version(Fact::compiler_max_ptx);
  if (target.pipeline == "nvcc") {
    facts.copy(Fact::image_ptx, toolkit, Fact::ptxas_max_ptx);
  } else if (facts.is_not(Fact::cuda_version_visible)) {
    facts.copy(Fact::image_ptx, facts, Fact::compiler_max_ptx);
  } else if (!own.low.empty()) {
    const Version high = own.high.empty() || (!limit.high.empty() && limit.high < own.high) ? limit.high : own.high;
    facts.set_version(Fact::image_ptx, VersionRange{std::min(own.low, limit.low), high}.text(),
                      "the compiler and the toolkit");
  }
}

void add_nvidia_facts(const World& world, const Target& target, const std::string& arch, FactSet& facts) {
  const FactSet row = world.knowledge.table(k_arch_table).look_up(arch);
  facts.override_with(row);
  if (!arch.empty() && arch != "native") {
    const Fact source = facts.knows(Fact::ptxas_archs) ? Fact::ptxas_archs : Fact::ptxas_version;
    set_truth(facts, Fact::arch_in_toolkit, in_toolkit(facts, arch, row), facts.origin(source));
  }
  add_ptx(world, target, facts);
}

void add_intel_facts(const World& world, const std::string& arch, FactSet& facts) {
  const FactSet row = intel_gpu_row(world.knowledge, arch);
  facts.copy(Fact::arch_ip, row, Fact::device_ip);
  // A name that is no product's may be one of the old family names, which ocloc compiles for but `ids` refuses.
  if (row.empty() || !facts.knows(Fact::ocloc_unknown_devices)) return;
  const Strings names = row.list(Fact::device_ocloc_names);
  const bool unknown = std::ranges::any_of(facts.list(Fact::ocloc_unknown_devices),
                                           [&](const auto& device) { return has(names, device); });
  facts.set(Fact::arch_in_ocloc, !unknown, facts.origin(Fact::ocloc_unknown_devices));
}

}  // namespace

FactSet intel_gpu_row(const Knowledge& knowledge, const std::string& arch) {
  return knowledge.table("intel-gpus")
      .look_up(arch.starts_with("intel_gpu_") ? arch : "intel_gpu_" + replace_all(arch, "-", "_"));
}

std::vector<Target> reconcile_targets(std::vector<Target> planned, const FactSet& dry_run) {
  const Strings shown = dry_run.list(Fact::dry_run_targets);
  if (shown.empty() || !dry_run.is(Fact::dry_run_accepted)) return planned;
  const std::string pipeline = planned.front().pipeline;
  std::vector<Target> targets;
  for (const auto& image : shown) {
    const std::string kind = image.substr(0, image.find(':'));
    const std::string arch = image.substr(kind.size() + 1);
    const size_t before = targets.size();
    for (const auto& target : planned) {
      if (target.kind != kind || !(arch.empty() || target.arch == arch || one_of(target.arch, {"", "native"})))
        continue;
      targets.push_back(target);
      targets.back().shown_arch = arch;
    }
    if (targets.size() > before) continue;
    const bool sycl = pipeline == "dpcpp" || !one_of(kind, {"nvptx", "amdgcn"}) || dry_run.is(Fact::flags_sycl);
    const char* clang = kind == "nvptx" ? "clang-cuda" : "clang-hip";
    targets.push_back(
        {kind, sycl ? "dpcpp" : clang, kind, "", false, true, sycl ? std::optional(true) : std::nullopt, arch});
  }
  // native_cpu is compiled for the host's triple, so it does not show.
  std::ranges::copy_if(planned, std::back_inserter(targets), [](const Target& t) { return t.kind == "native-cpu"; });
  return targets;
}

std::vector<Target> expand_target(const World& world, const Target& target, const FactSet& facts) {
  if (!target.shown_arch.empty() || !one_of(target.arch, {"all", "all-major", "native"})) return {target};
  Strings archs;
  if (target.arch == "native") {
    for (const auto& device : devices_of(world)) {
      if (serves(target.kind, device.text(Fact::device_vendor))) add_once(archs, loaded_arch(device));
    }
    std::erase(archs, "");
  } else {
    const Table& table = world.knowledge.table(k_arch_table);
    for (const auto& arch : table.keys()) {
      const bool wanted = archs.empty() || arch.ends_with('0') || target.arch == "all";
      if (wanted && matches(arch, R"(\d$)") && in_toolkit(facts, arch, table.look_up(arch)) == Truth::yes)
        archs.push_back(arch);
    }
  }
  std::vector<Target> targets;
  for (const auto& arch : archs) {
    targets.push_back(target);
    targets.back().arch = arch;
    // Only the newest major architecture gets PTX too.
    if (target.arch != "native")
      targets.back().ptx =
          arch == *std::find_if(archs.rbegin(), archs.rend() - 1, [](auto& a) { return a.ends_with('0'); });
  }
  return targets.empty() ? std::vector{target} : targets;
}

void add_target_facts(const World& world, const Target& target, FactSet& facts) {
  facts.set(Fact::target_kind, target.kind, k_command);
  facts.set(Fact::target_pipeline, target.pipeline, k_command);
  facts.set_text(Fact::target_name, target.name, k_command);
  facts.set(Fact::target_is_alias, target.is_alias, k_command);
  facts.set(Fact::arch_given, !target.arch.empty(), k_command);
  world.knowledge.complete(facts);

  if (!target.shown_arch.empty()) {
    facts.set(Fact::arch_name, target.shown_arch, facts.origin(Fact::dry_run_targets));
  } else if (!target.arch.empty()) {
    if (!one_of(target.arch, {"all", "all-major", "native"})) facts.set(Fact::arch_name, target.arch, k_command);
  } else if (target.kind == "nvptx" && facts.text(Fact::compiler_family) != "acpp") {
    facts.copy(Fact::arch_name, facts,
               target.pipeline == "nvcc" ? Fact::cuda_default_arch : Fact::compiler_default_arch);
  }
  const std::string arch = facts.text(Fact::arch_name);
  if (target.kind == "amdgcn")
    facts.set_text(Fact::arch_processor, capture(arch, R"(^(gfx[0-9a-f]+)(?::|$))"), k_command);
  if (target.kind == "intel-gpu") add_intel_facts(world, arch, facts);
  if (target.kind == "nvptx") add_nvidia_facts(world, target, arch, facts);
  if (!arch.empty() && target.pipeline != "nvcc" && one_of(target.kind, {"nvptx", "amdgcn"})) {
    add_compiler_support(target, arch, facts);
  }
  set_truth(
      facts, Fact::target_accepted, accepts_name(target, facts),
      facts.knows(Fact::dry_run_rejected) ? facts.origin(Fact::dry_run_rejected) : "the compiler's list of targets");
  if (target.kind == "invalid") facts.set_text(Fact::target_nearest, nearest_target(world, target), k_command);
}

}  // namespace syclcheck

// The verdict on a machine: made-up commands stand for what its users would try.
#include "core/answer/judge.hpp"
#include "core/judge/devices.hpp"
#include "core/judge/job_verdict.hpp"
#include "core/judge/typical_job.hpp"

namespace syclcheck {
namespace {

struct Pairing {
  std::string vendor;  // "nvidia", "amd", or "intel", which stands for SPIR-V and so for CPUs too.
  bool is_sycl = false;
  Job job;
  Verdict verdict;
};

std::string goal_of(const FactSet& device) {
  const std::string vendor = device.text(Fact::device_vendor);
  return one_of(vendor, {"nvidia", "amd"}) ? vendor : "intel";
}

bool is_gpu(const FactSet& device) { return device.text(Fact::device_vendor) != "cpu"; }

// The program and family of each compiler worth trying, each installation once.
std::vector<std::pair<std::string, std::string>> compilers_of(const World& world) {
  if (const std::string family = world.assumed.compiler.text(Fact::compiler_family); !family.empty()) {
    return {{usual_program(family), family}};
  }
  std::vector<std::pair<std::string, std::string>> compilers;
  for (const FactSet* compiler : distinct_compilers(world.inventory)) {
    const Strings names = compiler->list(Fact::compiler_names);
    if (!names.empty()) compilers.emplace_back(names.front(), compiler->text(Fact::compiler_family));
  }
  return compilers;
}

class MachineJudge {
 public:
  explicit MachineJudge(World world) : m_world(std::move(world)), m_devices(devices_of(m_world)) {
    m_world.need = std::max(m_world.need, Need::survey);
  }

  Verdict run() {
    for (const auto& [program, family] : compilers_of(m_world)) {
      for (const char* vendor : {"intel", "nvidia", "amd"}) {
        for (const auto& flag : toolkit_flags(family, vendor)) try_pair(program, family, vendor, flag);
      }
    }
    std::vector<std::pair<JudgedConfiguration, std::string>> pairs;
    for (const auto& pairing : m_pairings) {
      const auto& findings = pairing.verdict.findings;
      const bool troubled = !findings.empty() && findings.front().severity != Severity::note;
      pairs.emplace_back(pairing.verdict.configurations.front(), troubled ? findings.front().cause : "");
    }
    const Strings vendors = goals();
    std::vector<Job> jobs;
    for (const auto& vendor : vendors) jobs.push_back(best_job(vendor));
    Verdict verdict = judge(m_world, jobs);
    for (const char* vendor : {"intel", "nvidia", "amd"}) {
      if (has_device(vendor) && !has(vendors, vendor)) add_bystanders(vendor, verdict);
    }
    verdict.whole_machine = true;
    verdict.pairs = std::move(pairs);
    for (auto& configuration : verdict.configurations) configuration.source.clear();
    for (auto& pair : verdict.pairs) pair.first.source.clear();
    return verdict;
  }

 private:
  bool has_device(const std::string& vendor) const {
    return std::ranges::any_of(m_devices, [&](const FactSet& device) { return goal_of(device) == vendor; });
  }

  // A GPU that the machine is not set up for, such as the one inside its processor, still gets its ladder.
  void add_bystanders(const std::string& vendor, Verdict& verdict) const {
    World world = m_world;
    world.need = Need::survey;
    const Verdict beside = judge_job(world, job_for("", "", vendor).value_or(Job()));
    const bool has_usable_gpu = std::ranges::any_of(
        verdict.devices, [](const JudgedDevice& device) { return is_gpu(device.facts) && !device.broken; });
    for (Finding finding : beside.findings) {
      if (!finding.rung) continue;
      if (has_usable_gpu) finding.severity = Severity::note;
      finding.configurations.clear();
      verdict.add(std::move(finding));
    }
    for (const auto& device : beside.devices) verdict.add(device);
  }

  // A driver offers one of the vendor's GPUs, or the user has installed what only they need.
  bool is_set_up_for(const FactSet& device) const {
    const std::string vendor = goal_of(device);
    if (!m_world.assumed.devices.empty()) return true;
    if (vendor == "amd") return m_world.inventory.runtime.drivers.is(Fact::hip_found) || !m_world.assumed.rocm.empty();
    return is_gpu(device) &&
           (device.is(Fact::device_listed) || (vendor == "nvidia" && !m_world.inventory.cuda.empty()));
  }

  std::string arch_for(const std::string& vendor) const {
    for (const auto& device : m_devices) {
      if (goal_of(device) == vendor && device.knows(Fact::device_arch)) return loaded_arch(device);
    }
    return common_arch(vendor);
  }

  // One flag for each installed toolkit of the vendor, or one empty flag where there is no choice to make.
  Strings toolkit_flags(const std::string& family, const std::string& vendor) const {
    const bool nvidia = vendor == "nvidia";
    if (vendor == "intel" || one_of(family, {"nvcc", "hipcc"}) ||
        !(nvidia ? m_world.assumed.cuda : m_world.assumed.rocm).empty()) {
      return {""};
    }
    Strings flags;
    for (const auto& toolkit : nvidia ? m_world.inventory.cuda : m_world.inventory.rocm) {
      if (!toolkit.is(nvidia ? Fact::cuda_present : Fact::rocm_present)) continue;
      flags.push_back(
          toolkit_flag(family, nvidia ? "cuda" : "rocm", toolkit.text(nvidia ? Fact::cuda_path : Fact::rocm_path)));
    }
    if (flags.empty() && has_device(vendor)) flags.emplace_back();
    return flags;
  }

  std::optional<Job> job_for(const std::string& program, const std::string& family, const std::string& vendor) const {
    return typical_job(program, family, vendor, arch_for(vendor));
  }

  void try_pair(const std::string& program, const std::string& family, const std::string& vendor,
                const std::string& flag) {
    auto job = job_for(program, family, vendor);
    if (!job) return;
    if (!flag.empty()) job->command.arguments.push_back(flag);
    // Each pair is held against its own vendor's devices only.
    World world = m_world;
    world.runtime_is_target = world.runtime_is_target && has_device(vendor);
    if (!has_device(vendor)) world.assumed.devices.clear();
    world.need = Need::survey;
    m_pairings.push_back({vendor, one_of(family, {"icpx", "dpcpp", "acpp"}), *job, judge_job(world, *job)});
  }

  // What the machine is for: the vendors of the GPUs that it is set up for, else those of what was assumed, else
  // whatever its compilers serve.
  Strings goals() const {
    Strings vendors;
    for (const auto& device : m_devices) {
      if (is_set_up_for(device)) add_once(vendors, goal_of(device));
    }
    // A node that must have a GPU is for whichever it has.
    for (const auto& device : m_devices) {
      if (vendors.empty() && m_world.need == Need::gpu && is_gpu(device)) vendors.push_back(goal_of(device));
    }
    if (!vendors.empty()) return vendors;
    const Assumptions& assumed = m_world.assumed;
    if (assumed.cuda.is(Fact::cuda_present) || assumed.drivers.knows(Fact::nvidia_driver))
      vendors.emplace_back("nvidia");
    if (assumed.rocm.is(Fact::rocm_present)) vendors.emplace_back("amd");
    if (!vendors.empty()) return vendors;
    const auto first = std::ranges::min_element(m_pairings, {}, [](const Pairing& pairing) {
      return std::tuple(pairing.vendor != "intel", pairing.verdict.build);
    });
    // A clang that came with the system and cannot use some toolkit does not make the machine broken.
    const bool incidental = first != m_pairings.end() && first->verdict.build == Result::fails &&
                            assumed.compiler.empty() &&
                            first->verdict.configurations.front().facts.text(Fact::compiler_family) == "clang";
    return {first == m_pairings.end() || incidental ? "intel" : first->vendor};
  }

  // With no compiler for the vendor, a job without one still gets its drivers judged.
  Job best_job(const std::string& vendor) const {
    const auto best = std::ranges::min_element(m_pairings, {}, [&](const Pairing& pairing) {
      return std::tuple(pairing.vendor != vendor, !pairing.is_sycl, pairing.verdict.build, pairing.verdict.run);
    });
    if (best != m_pairings.end() && best->vendor == vendor) return best->job;
    const std::string family = m_world.assumed.compiler.text(Fact::compiler_family);
    return job_for("", family, vendor).value_or(*job_for("", "", vendor));
  }

  World m_world;
  const std::vector<FactSet> m_devices;
  std::vector<Pairing> m_pairings;
};

}  // namespace

Verdict judge_machine(const World& world) { return MachineJudge(world).run(); }

}  // namespace syclcheck

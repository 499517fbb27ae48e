// The verdict on a built program: its device code takes the place of a command's targets.
#include "core/answer/judge.hpp"
#include "core/judge/evaluation.hpp"
#include "core/judge/run_stage.hpp"
#include "core/judge/selection.hpp"
#include "core/judge/target_facts.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_origin = "the file's device code";

// What another machine has, from what is assumed of it, else from its snapshot.
void add_target_runtime(const World& world, FactSet& facts) {
  FactSet assumed = world.assumed.compiler;
  world.knowledge.complete(assumed);
  if (facts.knows(Fact::runtime_library) || !facts.knows(Fact::program_libsycl)) return;
  if (assumed.knows(Fact::compiler_libsycl)) {
    facts.copy(Fact::runtime_libsycl, assumed, Fact::compiler_libsycl);
    if (assumed.text(Fact::compiler_family) == "icpx")
      facts.copy(Fact::runtime_release, assumed, Fact::compiler_version);
    return;
  }
  const auto fits = [&](Fact major) {
    return [&facts, major](const FactSet& entry) { return entry.text(major) == facts.text(Fact::program_libsycl); };
  };
  const auto& runtimes = world.inventory.runtime.sycl;
  if (const auto found = std::ranges::find_if(runtimes, fits(Fact::runtime_libsycl)); found != runtimes.end())
    return facts.override_with(*found);
  if (!world.inventory.system.knows(Fact::system_searched)) return;
  facts.set(Fact::load_missing_libsycl, true, "the snapshot");
  if (!runtimes.empty()) facts.copy(Fact::load_other_libsycl, runtimes.front(), Fact::runtime_library);
  const auto& compilers = world.inventory.compilers;
  if (const auto found = std::ranges::find_if(compilers, fits(Fact::compiler_libsycl)); found != compilers.end()) {
    facts.set_text(Fact::load_installed_libsycl, capture(found->text(Fact::runtime_library), "(.*)/"), "the snapshot");
  }
}

FactSet common_facts(const World& world, const Program& program) {
  FactSet facts = system_of(world);
  facts.copy(Fact::system_glibc, world.assumed.host, Fact::glibc_version);
  if (world.assumed.host.knows(Fact::gcc_version)) {
    facts.erase(Fact::system_glibcxx);
    facts.copy(Fact::gcc_version, world.assumed.host, Fact::gcc_version);
  }
  facts.override_with(program.facts);
  facts.override_with(world.assumed.rocm);
  if (!facts.is(Fact::load_symbols_checked)) add_target_runtime(world, facts);
  Strings images;
  Strings kinds;
  for (const auto& code : program.code) {
    if (code.format == "cubin") facts.set_version(Fact::cuda_version, code.version, k_origin);
    add_once(kinds, code.kind);
    add_once(images, code.arch.empty() ? code.format : code.format == "PTX" ? code.arch + " PTX" : code.arch);
  }
  facts.set(Fact::target_siblings, kinds, k_origin);
  facts.set(Fact::image_all, images, k_origin);
  world.knowledge.complete(facts);
  return facts;
}

FactSet configuration_of(const World& world, const DeviceCode& code, FactSet facts) {
  facts.set(Fact::target_kind, code.kind, k_origin);
  facts.set(Fact::target_pipeline, code.pipeline, k_origin);
  facts.set_text(Fact::arch_name, code.arch, k_origin);
  facts.set(Fact::image_aspects, Strings(code.aspects.begin(), code.aspects.end()), k_origin);
  facts.set(Fact::image_common_aspects, Strings(code.common_aspects.begin(), code.common_aspects.end()), k_origin);
  if (code.kind == "nvptx") {
    facts.set(Fact::image_has_cubin, code.format == "cubin", k_origin);
    facts.set(Fact::image_has_ptx, code.format == "PTX", k_origin);
    if (code.format == "PTX") facts.set_version(Fact::image_ptx, code.version, k_origin);
    world.knowledge.complete(facts);
    facts.set_version(Fact::cuda_release, facts.text(Fact::cuda_version), k_origin);
  }
  facts.set_text(Fact::arch_processor, capture(code.arch, R"(^(gfx[0-9a-f]+)(?::|$))"), k_origin);
  if (code.kind == "intel-gpu") {
    facts.copy(Fact::arch_ip, intel_gpu_row(world.knowledge, code.arch), Fact::device_ip);
    facts.set_version(Fact::arch_ip, code.arch, k_origin);
  }
  return facts;
}

Result judge_code(World world, const std::vector<DeviceCode>& codes, const FactSet& common, Verdict& verdict) {
  Resolution resolution{{}, {}, world.inventory.environment, {}};
  for (const auto& code : codes) resolution.configurations.push_back(configuration_of(world, code, common));
  world.need = std::max(world.need, Need::device);
  return judge_devices(world, resolution, verdict);
}

// A SYCL program without kernels of its own may get them from anywhere, or need none. With no device at all it is
// still likely to fail.
Result judge_without_code(const World& world, const FactSet& common, Verdict& verdict) {
  DeviceCode any;
  any.kind = "generic";
  any.pipeline = "dpcpp";
  Verdict found;
  if (judge_code(world, {any}, common, found) != Result::fails) {
    add_unchecked(verdict.unknown, {"", Stage::run, {Fact::image_all}});
    return Result::unknown;
  }
  const bool sure = world.need == Need::gpu;
  for (Finding finding : found.findings) {
    if (!sure) finding.severity = std::max(finding.severity, Severity::warning);
    verdict.add(std::move(finding));
  }
  verdict.devices = found.devices;
  return sure ? Result::fails : Result::risky;
}

}  // namespace

Verdict judge_program(const World& world, Program program) {
  const FactSet common = common_facts(world, program);
  Verdict verdict;
  evaluate_rules(
      world, common, [](const Rule& rule) { return rule.step == Step::load ? Reach::yes : Reach::no; }, verdict);
  verdict.run = result_of(verdict.findings, Stage::run);
  if (verdict.run != Result::fails && !program.code.empty()) {
    verdict.run = judge_code(world, program.code, common, verdict);
  } else if (verdict.run != Result::fails && common.knows(Fact::program_libsycl)) {
    verdict.run = judge_without_code(world, common, verdict);
  }
  if (verdict.run != Result::fails && common.knows(Fact::program_libsycl) && !common.knows(Fact::runtime_libsycl)) {
    verdict.run = Result::unknown;
    add_unchecked(verdict.unknown, {"", Stage::run, {Fact::runtime_libsycl}});
  }
  for (auto& finding : verdict.findings) finding.configurations.clear();
  program.facts.override_with(facts_in(common, {"runtime."}));
  verdict.program = std::move(program);
  verdict.knowledge = world.knowledge.edition();
  return verdict;
}

}  // namespace syclcheck

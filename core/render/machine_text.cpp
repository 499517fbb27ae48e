#include "core/render/machine_text.hpp"

#include "core/render/ladder.hpp"

namespace syclcheck {
namespace {

std::string labelled(const char* label, const FactSet& facts, Fact fact) {
  return facts.knows(fact) ? label + facts.text(fact) : std::string();
}

Rows compiler_rows(const Inventory& inventory) {
  Rows rows;
  for (const FactSet* listed : distinct_compilers(inventory)) {
    const FactSet& compiler = *listed;
    Strings details{labelled("LLVM ", compiler, Fact::compiler_llvm), labelled("GCC ", compiler, Fact::gcc_version),
                    labelled("glibc ", compiler, Fact::glibc_version),
                    compiler.is(Fact::compiler_wrapped) ? "wrapper" : ""};
    std::erase(details, "");
    rows.push_back(
        {{compiler_label(compiler)}, {compiler.text(Fact::compiler_path)}, {join(details, ", "), Style::dim}});
  }
  return rows;
}

Rows toolkit_rows(const Inventory& inventory) {
  Rows rows;
  for (const auto& cuda : inventory.cuda) {
    if (!cuda.is(Fact::cuda_present)) continue;
    Strings details{cuda.text(Fact::cuda_layout) + " layout"};
    if (cuda.is(Fact::cuda_is_default)) details.emplace_back("clang's default");
    if (!cuda.is(Fact::cuda_usable) || !cuda.is(Fact::ptxas_found)) details.emplace_back("incomplete");
    rows.push_back(
        {{"CUDA " + cuda.text(Fact::cuda_version)}, {cuda.text(Fact::cuda_path)}, {join(details, ", "), Style::dim}});
  }
  for (const auto& rocm : inventory.rocm) {
    if (rocm.is(Fact::rocm_present))
      rows.push_back({{"ROCm " + rocm.text(Fact::rocm_version)}, {rocm.text(Fact::rocm_path)}});
  }
  if (inventory.system.is(Fact::ocloc_found)) rows.push_back({{"ocloc"}, {inventory.system.text(Fact::ocloc_path)}});
  return rows;
}

Rows driver_rows(const Runtime& runtime) {
  Rows rows;
  const FactSet& drivers = runtime.drivers;
  if (drivers.is(Fact::nvidia_present)) {
    rows.push_back({{"NVIDIA driver " + drivers.text(Fact::nvidia_driver)},
                    {labelled("for CUDA ", drivers, Fact::nvidia_cuda)},
                    {drivers.text(Fact::nvidia_library), Style::dim}});
  }
  if (drivers.is(Fact::level_zero_present)) {
    rows.push_back({{"Level Zero loader " + drivers.text(Fact::level_zero_version)},
                    {drivers.knows(Fact::intel_build) ? "driver build " + drivers.text(Fact::intel_build)
                                                      : "no Intel GPU driver"}});
  }
  if (drivers.is(Fact::opencl_present)) rows.push_back({{"OpenCL loader"}, {drivers.text(Fact::opencl_vendors)}});
  if (runtime.devices.empty()) rows.push_back({{"no GPU, and no OpenCL device", Style::dim}});
  return rows;
}

}  // namespace

Span result_span(Result result) {
  if (result == Result::ok) return {"builds", Style::green};
  return {std::string(name(result)), result == Result::fails ? Style::red : Style::yellow};
}

void write_best_pairs(const Verdict& verdict, Page& page) {
  size_t number = 0;
  for (const auto& best : verdict.configurations) {
    ++number;
    if (!best.facts.knows(Fact::compiler_family)) continue;
    const std::string toolkit = toolkit_label(best.facts);
    page.line({{(verdict.configurations.size() > 1 ? "#" + std::to_string(number) + " " : "") + "Judged for " +
                join(best.targets, ", ") + ": " + best.facts.text(Fact::compiler_label) +
                (toolkit.empty() ? "" : " with " + toolkit) + "."}});
  }
}

void write_machine(const Verdict& verdict, const Inventory& inventory, Page& page) {
  if (inventory.probed) {
    page.section("Compilers", compiler_rows(inventory));
    const bool has_sycl = std::ranges::any_of(inventory.compilers, [](const FactSet& compiler) {
      return one_of(compiler.text(Fact::compiler_family), {"icpx", "dpcpp", "acpp"});
    });
    const bool one_failed = std::ranges::any_of(inventory.probes, [](const ProbeRecord& record) {
      return record.subject == "compiler" && record.outcome >= Outcome::failed;
    });
    if (!has_sycl && !one_failed)
      page.line({{"  No SYCL compiler was found: source oneAPI's setvars.sh, or pass --search DIR.", Style::yellow}});
    page.section("Toolkits", toolkit_rows(inventory));
    page.section("Drivers", driver_rows(inventory.runtime));
  }
  Rows pairs;
  for (const auto& [pair, cause] : verdict.pairs) {
    pairs.push_back({result_span(pair.build),
                     {pair.facts.text(Fact::compiler_label)},
                     {join(pair.targets, ", ")},
                     {toolkit_label(pair.facts)},
                     {cause.substr(0, cause.find(". ")), Style::dim}});
  }
  if (!pairs.empty()) page.section("Pairs", pairs);
}

void write_troubled_probes(const Inventory& inventory, Page& page) {
  Rows rows;
  for (const auto& [subject, outcome, origin, detail] : inventory.probes) {
    if (outcome != Outcome::failed && outcome != Outcome::timed_out) continue;
    rows.push_back(
        {{outcome == Outcome::failed ? "failed" : "timed out", Style::yellow}, {subject}, {origin + ": " + detail}});
  }
  if (!rows.empty()) page.section("Probes without an answer", rows);
}

}  // namespace syclcheck

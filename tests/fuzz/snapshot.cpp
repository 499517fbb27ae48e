// A snapshot.
#include "core/facts/snapshot.hpp"

#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/fix/setup.hpp"
#include "core/fleet/difference.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {

void try_snapshot(std::string_view input) {
  const Inventory inventory = inventory_from_json(parse_json(input, "the snapshot"), "the snapshot");
  const std::string written = dump_json(to_json(inventory), -1);
  require_accepted([&] {
    require(dump_json(to_json(inventory_from_json(parse_json(written, "it"), "it")), -1) == written,
            "a snapshot is read back unchanged");
  });
  const World world{built_in_knowledge(), inventory};
  const Job job = job_of(input.size() % 4 == 1 ? "nvcc a.cu" : "icpx -fsycl -fsycl-targets=nvptx64-nvidia-cuda a.cpp");
  require_rendering(input.size() % 3 == 0 ? judge_machine(world) : judge(world, {job}), inventory, input.size());
  // Each of these takes as long as dozens of verdicts.
  if (input.size() % 64 == 0) choose_setup({&world, 1}, {});
  if (input.size() % 64 == 1) difference_between({{}, {{job}}}, {inventory, {{job}}}, {built_in_knowledge()});
}

Strings snapshot_seeds() {
  Strings seeds;
  for (const char* parts : {"ubuntu icpx-2025-3 cuda-13-0 driver-570 h100", "rocky icpx-2024-2 rocm-6-2 mi250 cpu",
                            "ubuntu icpx-2025-1 compute-runtime max-1550-closed", "rocky cuda-12-4 half-updated v100"})
    seeds.push_back(snapshot_of(split(parts, " ")).dump());
  Json snapshot = snapshot_of({"ubuntu", "icpx-2025-3"});
  snapshot["environment"] = {{"ONEAPI_DEVICE_SELECTOR", "cuda:0"}};
  snapshot["probes"] = to_json(std::vector<ProbeRecord>{{"cuda", Outcome::failed, "ptxas", "crashed"}});
  // A seed for each group of facts, in the place where a probe would put it.
  const Json facts = to_json(every_fact());
  for (const auto& [group, place] : {std::pair("compiler.", "/compilers/0"),
                                     {"runtime.", "/sycl_runtimes/0"},
                                     {"cuda.", "/cuda/0"},
                                     {"rocm.", "/rocm/0"},
                                     {"gcc.", "/gcc/0"},
                                     {"device.", "/devices/0"},
                                     {"nvidia.", "/drivers"},
                                     {"system.", "/system"},
                                     {"validation.", "/validations/0"},
                                     {"dry_run.", "/dry_runs/icpx"}}) {
    Json seed = snapshot;
    for (const auto& [name, known] : facts.items()) {
      if (name.starts_with(group)) seed[Json::json_pointer(place)].emplace(name, Json(known));
    }
    seeds.push_back(seed.dump());
  }
  return seeds;
}

}  // namespace syclcheck::fuzz

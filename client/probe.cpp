// `syclcheck probe`: a snapshot, always probed afresh.
#include <nlohmann/json.hpp>

#include "client/inputs.hpp"
#include "client/output_file.hpp"
#include "client/subcommands.hpp"
#include "core/facts/snapshot.hpp"
#include "core/util/error.hpp"

namespace syclcheck {

Reply run_probe(const Invocation& invocation, Machine& machine) {
  if (invocation.no_probe || !invocation.assume.empty() || !invocation.snapshot.empty() || !invocation.run_on.empty()) {
    throw InputError("probe records this machine as it is: it takes no --no-probe, --assume, --snapshot or --run-on");
  }
  const std::string text =
      dump_json(to_json(take_snapshot(invocation, read_jobs(invocation, machine), machine))) + "\n";
  if (invocation.output.empty()) return {text};
  write_output(invocation.output, text);
  return {};
}

}  // namespace syclcheck

#include "core/probe/validations.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/facts/validation.hpp"
#include "core/util/checksum.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/folders.hpp"

namespace syclcheck {
namespace {

constexpr int k_format_version = 1;

std::string folder_of(const Environment& environment) {
  return data_folder(environment, "SYCLCHECK_VALIDATIONS", "validations");
}

FactSet read_record(Machine& machine, const std::string& path) {
  const Json document = parse_json(machine.read(path, size_t{1} << 20).value_or(""), "it");
  const Field record(&document, "");
  record.require_version(k_format_version);
  FactSet facts = read_facts(record["facts"]);
  facts.set(Fact::validation_date, facts.text(Fact::validation_date), path);
  return facts;
}

}  // namespace

void read_validations(Machine& machine, Inventory& inventory) {
  const std::string folder = folder_of(machine.environment());
  if (folder.empty()) return;
  for (const auto& name : machine.list(folder)) {
    const auto is_its_own = [&](const FactSet& compiler) {
      return name.starts_with(compiler.text(Fact::compiler_stamp) + "-");
    };
    if (!name.ends_with(".json") || std::ranges::none_of(inventory.compilers, is_its_own)) continue;
    try {
      inventory.validations.push_back(read_record(machine, folder + "/" + name));
    } catch (const InputError& error) {
      inventory.probes.push_back({"validation", Outcome::failed, folder + "/" + name, error.what()});
    }
  }
}

std::string store_validation(const Environment& environment, const FactSet& record) {
  const std::string folder = folder_of(environment);
  if (folder.empty()) throw InputError("there is no home folder to record it in: set SYCLCHECK_VALIDATIONS");
  std::string identity = record.text(Fact::validation_flags) + record.text(Fact::validation_runtime) +
                         record.text(Fact::validation_launcher);
  for (const Fact fact : k_toolchain_facts) identity += "\n" + record.text(fact);
  std::string path = folder + "/" + record.text(Fact::compiler_stamp) + "-" + checksum(identity) + ".json";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error &&
      replace_file(path, dump_json({{"schema_version", k_format_version}, {"facts", to_json(record)}}) + "\n", 0644))
    return path;
  const std::string reason = error ? error.message() : std::generic_category().message(errno);
  // A failure ends the earlier validation, even on a disk that has no room for its record.
  if (!record.is(Fact::validation_complete)) std::filesystem::remove(path, error);
  throw InputError("cannot write " + printable(path) + ": " + reason);
}

}  // namespace syclcheck

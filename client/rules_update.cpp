// `syclcheck rules bundle` and `syclcheck rules update`: the knowledge on its way from one machine to another.
#include <nlohmann/json.hpp>

#include "client/inputs.hpp"
#include "client/output_file.hpp"
#include "client/remote.hpp"
#include "client/subcommands.hpp"
#include "core/knowledge/bundle.hpp"
#include "core/knowledge/folder.hpp"
#include "core/knowledge/source.hpp"
#include "core/lint/lint.hpp"
#include "core/render/json.hpp"
#include "core/util/checksum.hpp"
#include "core/util/error.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

std::string fetch_bundle(const Invocation& invocation, const std::string& source, Machine& machine) {
  constexpr std::chrono::seconds k_download_time{60};
  if (!invocation.server.empty()) return ask_daemon_for_text(invocation, machine.environment(), {"/v1/knowledge"});
  if (!matches(source, R"((?i)\Ahttps?://)")) return read_input("the bundle", source, k_largest_bundle, machine);
  try {
    return download(source, machine.environment(), invocation.timeout() + k_download_time);
  } catch (const Unreachable& error) {
    throw InputError("cannot download " + printable(source) + ": " + error.what());
  }
}

void require_sound(const std::vector<Document>& documents, const std::string& source) {
  const std::vector<Problem> problems = lint({}, documents).problems;
  if (problems.empty()) return;
  throw InputError(printable(source + " fails its own tests, in " + std::to_string(problems.size()) +
                             " places. The first is " + problems.front().source + ": " + problems.front().message));
}

void require_lasting_ids(const std::vector<Document>& built_in, const std::vector<Document>& documents,
                         const std::string& source) {
  Knowledge before;
  before.add(built_in);
  Knowledge after;
  after.add(documents);
  for (const auto& id : before.rule_ids()) {
    if (after.find_rule(id) == nullptr)
      throw InputError(printable(source) + " lacks the rule " + id + ", which waivers and programs may name");
  }
}

}  // namespace

Reply run_rules_bundle(const Invocation& invocation, const Strings& operands, Machine& machine) {
  if (operands.size() > 1 || !invocation.rule_folders.empty())
    throw InputError("rules bundle takes one folder with a whole knowledge, or none for the knowledge in use");
  const auto documents = operands.empty() ? shelf_of(invocation, machine).read(machine, Scope::everything)
                                          : read_whole_knowledge(machine, operands.front());
  if (!operands.empty()) require_sound(documents, operands.front());
  const std::string text = write_bundle(documents);
  if (invocation.output.empty()) return {text};
  write_output(invocation.output, text);
  return {};
}

Reply run_rules_update(const Invocation& invocation, const Strings& operands, Machine& machine) {
  if (operands.size() + (invocation.server.empty() ? 0 : 1) != 1)
    throw InputError("rules update takes one source: a file, a URL, or --server with a daemon's address");
  const std::string source = operands.empty() ? invocation.server : operands.front();
  const std::string text = fetch_bundle(invocation, source, machine);
  if (!invocation.sha256.empty() && sha256(text) != lower(trim(invocation.sha256)))
    throw InputError(printable(source) + " has the digest " + sha256(text) + ", and not that of --sha256");
  const std::vector<Document> documents = read_bundle(text, source);
  const Edition edition = edition_of(documents).value();
  const Shelf shelf = shelf_of(invocation, machine);
  const Version before = shelf.newest(machine);
  const Version offered = Version::parse(edition.version).value();
  const bool is_newer = before < offered;

  std::string path;
  if (is_newer || (invocation.older && offered != before)) {
    // The program that an older edition was tested with may have judged its examples otherwise.
    if (is_newer) require_sound(documents, source);
    if (is_newer) require_lasting_ids(shelf.read_built_in(), documents, source);
    path = shelf.add(documents);
  }
  if (invocation.format == Format::json) {
    return {dump_json({{"schema_version", 1},
                       {"installed", !path.empty()},
                       {"knowledge", edition_to_json(edition)},
                       {"before", before.text()}}) +
            "\n"};
  }
  if (path.empty())
    return {"Nothing changed: that is " + edition.label() + ", and this machine has " + before.text() + ".\n"};
  const char* use = !is_newer           ? " It is used only where it is pinned."
                    : shelf.is_pinned() ? " The pinned knowledge stays in use."
                                        : "";
  return {"Installed " + edition.label() + " as " + printable(path) + "." + use + "\n"};
}

}  // namespace syclcheck

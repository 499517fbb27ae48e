#include "core/knowledge/bundle.hpp"

#include <nlohmann/json.hpp>

#include "core/knowledge/source.hpp"
#include "core/util/checksum.hpp"
#include "core/util/json_field.hpp"

namespace syclcheck {
namespace {

constexpr int k_bundle_version = 1;

std::vector<Document> bundled_documents(const Field& root) {
  if (!root["documents"].given() || !root["sha256"].given())
    throw InputError("it is not a bundle, as `syclcheck rules bundle` writes one");
  root.require_version(k_bundle_version);
  if (sha256(dump_json(root["documents"].json(), -1)) != root["sha256"].text())
    throw InputError("it is damaged or was edited: its documents do not match its sha256");
  std::vector<Field> entries = root["documents"].items(k_most_knowledge_files);
  // If it needs a newer program, the edition says so better than the first unknown fact.
  std::stable_partition(entries.begin(), entries.end(),
                        [](const Field& entry) { return entry["body"]["knowledge_version"].given(); });
  std::vector<Document> documents;
  for (const auto& entry : entries) {
    if (!entry["body"].given()) entry["body"].refuse("is missing");
    documents.push_back(check_document(entry["body"].json(), entry["source"].text()));
  }
  if (!edition_of(documents)) throw InputError("it has no knowledge_version");
  return documents;
}

}  // namespace

std::string write_bundle(const std::vector<Document>& documents) {
  Json list = Json::array();
  for (const auto& document : documents) {
    if (is_written(document))
      list.push_back({{"body", parse_json(document.body, document.source)}, {"source", document.source}});
  }
  const std::string digest = sha256(dump_json(list, -1));
  return dump_json({{"schema_version", k_bundle_version}, {"sha256", digest}, {"documents", std::move(list)}}, -1) +
         "\n";
}

std::vector<Document> read_bundle(std::string_view text, const std::string& name) {
  if (text.size() > k_largest_bundle) throw InputError(printable(name) + " is larger than a bundle may be (32 MiB)");
  const Json bundle = parse_json(text, printable(name));
  try {
    return bundled_documents(Field(&bundle, ""));
  } catch (const InputError& error) {
    throw InputError(printable(name) + ": " + error.what());
  }
}

}  // namespace syclcheck

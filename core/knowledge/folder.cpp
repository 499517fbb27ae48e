#include "core/knowledge/folder.hpp"

#include <system_error>

#include "core/knowledge/source.hpp"
#include "core/util/error.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

// One byte more than `limit`, so that the parser sees that it is too large.
std::string read_whole(Machine& machine, const std::string& path, size_t limit) {
  const auto text = machine.read(path, limit + 1);
  if (!text) throw InputError("cannot read " + printable(path) + ": " + std::generic_category().message(errno));
  return *text;
}

void list_below(Machine& machine, const std::string& folder, Strings& visited, Strings& paths) {
  if (has(visited, machine.real_path(folder))) return;
  visited.push_back(machine.real_path(folder));
  for (const auto& name : machine.list(folder)) {
    const std::string path = folder + "/" + name;
    if (name.starts_with('.')) continue;
    if (machine.is_folder(path)) {
      list_below(machine, path, visited, paths);
    } else if (lower(extension(name)) == "toml") {
      paths.push_back(path);
    }
  }
}

}  // namespace

Strings list_knowledge_folder(Machine& machine, const std::string& folder) {
  if (!machine.is_folder(folder)) {
    throw InputError("the rule folder " + printable(folder) +
                     (machine.exists(folder) ? " is a file: name the folder that holds it" : " does not exist"));
  }
  Strings visited;
  Strings paths;
  list_below(machine, folder, visited, paths);
  if (paths.size() > k_most_knowledge_files)
    throw InputError("the rule folder " + printable(folder) + " has more than the limit of 10,000 files");
  return paths;
}

std::string read_knowledge_file(Machine& machine, const std::string& path) {
  return read_whole(machine, path, k_largest_knowledge_file);
}

std::vector<Document> read_knowledge_folder(Machine& machine, const std::string& folder) {
  std::vector<Document> documents;
  for (const auto& path : list_knowledge_folder(machine, folder))
    documents.push_back(read_document(read_knowledge_file(machine, path), path));
  return documents;
}

std::vector<Document> read_whole_knowledge(Machine& machine, const std::string& folder) {
  std::vector<Document> documents = read_knowledge_folder(machine, folder);
  if (!edition_of(documents)) {
    throw InputError(printable(folder) +
                     " has no knowledge.toml with a knowledge_version, so it is not a whole "
                     "knowledge. A site's own rules go with --rules.");
  }
  for (auto& document : documents) document.source.erase(0, folder.size() + 1);
  return documents;
}

Waivers read_waivers_in(Machine& machine, const std::string& folder) {
  const std::string path = absolute_path(folder, k_waiver_file);
  if (machine.watch(path).empty()) return {};
  return parse_waiver_file(read_whole(machine, path, k_largest_waiver_file), path);
}

}  // namespace syclcheck

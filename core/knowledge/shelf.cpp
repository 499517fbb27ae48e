#include "core/knowledge/shelf.hpp"

#include <nlohmann/json.hpp>
#include <system_error>

#include "core/knowledge/bundle.hpp"
#include "core/knowledge/folder.hpp"
#include "core/knowledge/source.hpp"
#include "core/util/error.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/folders.hpp"

namespace syclcheck {
namespace {

constexpr std::string_view k_suffix = ".sqlite";

Version version_of_edition(const std::vector<Document>& documents) {
  return Version::parse(edition_of(documents).value_or(Edition()).version).value_or(Version());
}

std::string table_id(const Document& document) {
  return document.kind.ends_with("table") ? Json::parse(document.head()).value("id", "") : "";
}

// SQLite notices a missing page, but fills a part of one with zeros. Its header has the page size at offset 16.
bool ends_within_a_page(std::string_view image) {
  if (image.size() < 18) return true;
  const size_t page = size_t{static_cast<unsigned char>(image[16])} << 8 | static_cast<unsigned char>(image[17]);
  return page != 0 && image.size() % page != 0;
}

// The program asks some tables by name, and an older edition may lack one.
void add_missing_tables(std::vector<Document>& documents, std::vector<Document> built_in) {
  Strings ids{""};
  std::ranges::transform(documents, std::back_inserter(ids), table_id);
  for (auto& document : built_in) {
    if (has(ids, table_id(document))) continue;
    document.source = "built in: " + document.source;
    documents.push_back(std::move(document));
  }
}

}  // namespace

Shelf::Shelf(std::string_view built_in, const Environment& environment, std::string pin, std::string folder)
    : m_built_in(built_in),
      m_pin(pin.empty() ? std::string(trim(variable(environment, "SYCLCHECK_KNOWLEDGE"))) : std::move(pin)),
      m_folder(folder.empty() ? data_folder(environment, "SYCLCHECK_KNOWLEDGE_DIR", "knowledge") : std::move(folder)) {}

Version Shelf::built_in_version() const { return version_of_edition(read_database(m_built_in, Scope::edition)); }

std::string Shelf::path_of(const Version& version) const {
  return m_folder + "/" + version.text() + std::string(k_suffix);
}

std::vector<Version> Shelf::installed(Machine& machine) const {
  std::vector<Version> versions;
  for (const auto& name : m_folder.empty() ? Strings() : machine.list(m_folder)) {
    if (!name.ends_with(k_suffix)) continue;
    if (const auto version = Version::parse(name.substr(0, name.size() - k_suffix.size())))
      versions.push_back(*version);
  }
  return versions;
}

Version Shelf::newest(Machine& machine) const {
  Version newest = built_in_version();
  for (const auto& version : installed(machine)) newest = std::max(newest, version);
  return newest;
}

std::vector<Document> Shelf::read_version(Machine& machine, const Version& version, Scope scope) const {
  if (version == built_in_version()) return read_database(m_built_in, scope);
  const std::string path = path_of(version);
  try {
    const auto image = machine.read(path, 4 * k_largest_bundle);
    if (!image) throw std::system_error(errno, std::generic_category());
    if (ends_within_a_page(*image)) throw std::runtime_error("it is cut short");
    auto documents = read_database(*image, scope);
    if (version_of_edition(documents) != version) throw std::runtime_error("it is not of that version");
    return documents;
  } catch (const std::exception& error) {
    throw InputError("cannot use the knowledge in " + printable(path) + ": " + printable(error.what()) +
                     ". Remove that file, and run `syclcheck rules update` again.");
  }
}

std::vector<Document> Shelf::read_pinned(Machine& machine, Scope scope) const {
  if (const auto version = Version::parse(m_pin); version && !machine.exists(m_pin)) {
    Strings known{built_in_version().text()};
    for (const auto& one : installed(machine)) add_once(known, one.text());
    if (has(known, version->text())) return read_version(machine, *version, scope);
    throw InputError("the knowledge is pinned to " + version->text() + ", and this machine has only " +
                     join(known, ", ") + ": install it with `syclcheck rules update --older`");
  }
  if (machine.is_folder(m_pin)) return read_whole_knowledge(machine, m_pin);
  const auto text = machine.read(m_pin, k_largest_bundle + 1);
  if (text) return read_bundle(*text, m_pin);
  throw InputError("cannot read the pinned knowledge " + printable(m_pin) + ": " +
                   std::generic_category().message(errno));
}

std::vector<Document> Shelf::read(Machine& machine, Scope scope) const {
  if (!is_pinned())
    return installed(machine).empty() ? read_database(m_built_in, scope)
                                      : read_version(machine, newest(machine), scope);
  std::vector<Document> documents = read_pinned(machine, scope);
  if (version_of_edition(documents) < built_in_version())
    add_missing_tables(documents, read_database(m_built_in, scope));
  return documents;
}

std::string Shelf::add(const std::vector<Document>& documents) const {
  if (m_folder.empty()) throw InputError("there is no home folder to keep it in: set SYCLCHECK_KNOWLEDGE_DIR");
  std::string path = path_of(version_of_edition(documents));
  if (!replace_file_durably(path, write_database(documents), 0644))
    throw InputError("cannot write " + printable(path) + ": " + std::generic_category().message(errno));
  return path;
}

}  // namespace syclcheck

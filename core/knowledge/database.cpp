#include "core/knowledge/database.hpp"

#include <array>
#include <stdexcept>

#include "core/knowledge/source.hpp"
#include "core/util/sqlite.hpp"

namespace syclcheck {
namespace {

constexpr int k_format_version = 1;

}  // namespace

std::string write_database(std::vector<Document> documents) {
  Knowledge().add(documents);
  documents.push_back(triggers_document(documents));
  std::ranges::move(verdict_documents(documents), std::back_inserter(documents));
  Sqlite database(":memory:");
  database.execute("PRAGMA user_version = " + std::to_string(k_format_version));
  database.execute("CREATE TABLE documents (kind TEXT NOT NULL, source TEXT PRIMARY KEY, body TEXT NOT NULL)");
  for (const auto& [kind, source, body] : documents) {
    database.execute("INSERT INTO documents VALUES (?, ?, ?)", {kind, source, body});
  }
  return database.image();
}

std::vector<Document> read_database(std::string_view image, Scope scope) {
  Sqlite database = Sqlite::from_image(image);
  if (database.execute("PRAGMA user_version").at(0).at(0) != std::to_string(k_format_version)) {
    throw std::runtime_error("the knowledge is in a format that this syclcheck does not read");
  }
  std::vector<Document> documents;
  const std::string kinds = std::array{"= 'edition'", "IN ('edition', 'verdict-rule', 'verdict-table', 'log-rule-ids')",
                                       "NOT IN ('verdict-rule', 'verdict-table', 'log-rule-ids')"}
                                .at(static_cast<size_t>(scope));
  for (auto& row :
       database.execute("SELECT kind, source, body FROM documents WHERE kind " + kinds + " ORDER BY rowid")) {
    documents.push_back({std::move(row[0]), std::move(row[1]), std::move(row[2])});
  }
  return documents;
}

}  // namespace syclcheck

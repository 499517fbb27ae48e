#pragma once

#include "core/knowledge/knowledge.hpp"

namespace syclcheck {

inline constexpr size_t k_largest_knowledge_file = size_t{1} << 20;
inline constexpr size_t k_most_knowledge_files = 10'000;

// Reads one TOML file of knowledge and holds it against its schema: a table if it has `rows`, clues if it has
// `clues`, the edition if it has `knowledge_version`, else a rule. Throws InputError, which begins with `path`: a
// SourceError where a line is at fault.
Document read_document(std::string_view text, const std::string& path);

// The same for one that is already parsed.
Document check_document(const Json& body, const std::string& path);

// False for what is derived from the others.
bool is_written(const Document& document);

// Nothing unless these are a whole knowledge.
std::optional<Edition> edition_of(const std::vector<Document>& documents);

// The triggers of every pattern in `documents`, which take too long to work out at each start.
Document triggers_document(const std::vector<Document>& documents);

// What stands for the rules and tables among `documents` where only verdicts are asked for.
std::vector<Document> verdict_documents(const std::vector<Document>& documents);

}  // namespace syclcheck

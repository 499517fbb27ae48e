#pragma once

#include "core/knowledge/knowledge.hpp"

// The compiled form of the knowledge: an SQLite database, held in memory.
namespace syclcheck {

// Adds what is derived from the written documents. Throws InputError if they do not fit together.
std::string write_database(std::vector<Document> documents);

// A verdict is quicker without examples and what only logs need.
enum class Scope : std::uint8_t { edition, verdicts, everything };

// Throws std::runtime_error if `image` is not such a database.
std::vector<Document> read_database(std::string_view image, Scope scope = Scope::everything);

}  // namespace syclcheck

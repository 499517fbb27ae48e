#pragma once

#include "server/database/database.hpp"

namespace syclcheck {

// Copies one moment of `source`, which daemons may go on using, into a database that has no fleet yet. All or nothing.
// Returns the number of hosts. Throws InputError or DatabaseError.
size_t copy_database(Database& source, Database& target);

// The same into a new SQLite file, which only its owner can read. For a process with one thread: it takes over the
// signals that end one, to leave no part behind.
size_t back_up(Database& source, const std::string& path);

}  // namespace syclcheck

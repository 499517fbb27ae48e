#include "server/database/copy.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "core/util/checksum.hpp"
#include "core/util/error.hpp"
#include "core/util/file_descriptor.hpp"
#include "server/database/migrations.hpp"
#include "server/database/sqlite_files.hpp"

namespace syclcheck {
namespace {

void copy_table(Database& source, Database& target, const std::string& table) {
  constexpr size_t k_bytes_at_once = size_t{4} << 20;
  std::vector<Strings> waiting;
  size_t bytes = 0;
  source.each_row("SELECT " + table_columns().at(table) + " FROM " + table, {}, [&](Strings& row) {
    for (const auto& cell : row) bytes += cell.size() + sizeof(std::string);
    waiting.push_back(std::move(row));
    if (bytes < k_bytes_at_once) return;
    target.put(table, std::exchange(waiting, {}));
    bytes = 0;
  });
  target.put(table, waiting);
}

// The files of a backup in the making.
Strings g_partial_files;

void remove_partial_files() {
  for (const auto& file : g_partial_files) unlink(file.c_str());
}

void give_up_backup(int number) {
  remove_partial_files();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

size_t copy_database(Database& source, Database& target) {
  size_t hosts = 0;
  target.transaction(true, [&] {
    target.rows("UPDATE fleet SET seq = seq + 1");
    if (!target.rows("SELECT host FROM hosts UNION ALL SELECT name FROM tokens LIMIT 1").empty())
      throw InputError(target.name() + " already has a fleet, and is left as it is");
    source.transaction(false, [&] {
      for (const auto& entry : table_columns()) {
        if (entry.first != "fleet") copy_table(source, target, entry.first);
      }
      // Under a name of its own, so that a daemon that finds it in the place of another reads all of it.
      const Strings state = source.rows("SELECT seq, purged_seq, last_event, announced FROM fleet").at(0);
      target.rows("UPDATE fleet SET instance = ?, seq = ?, purged_seq = ?, last_event = ?, announced = ?",
                  {random_hex(8), state[0], state[1], state[2], state[3]});
    });
    hosts = std::stoul(target.rows("SELECT count(*) FROM hosts WHERE setup <> ''").at(0).at(0));
  });
  return hosts;
}

size_t back_up(Database& source, const std::string& path) {
  if (std::filesystem::exists(path)) throw InputError(printable(path) + " exists, and is left as it is");
  const std::string partial = path + ".partial-" + random_hex(4);
  for (const char* suffix : k_sqlite_suffixes) g_partial_files.push_back(partial + suffix);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, give_up_backup) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  size_t hosts = 0;
  try {
    {
      Database target(partial);
      target.open();
      hosts = copy_database(source, target);
      // One file, with nothing left in a log beside it.
      if (target.rows("PRAGMA journal_mode = DELETE").at(0).at(0) != "delete")
        throw DatabaseError("the backup's log could not be merged into it");
    }
    std::filesystem::rename(partial, path);
  } catch (...) {
    remove_partial_files();
    throw;
  }
  remove_partial_files();
  fsync(FileDescriptor(open(std::filesystem::absolute(path).parent_path().c_str(), O_RDONLY | O_CLOEXEC)).get());
  return hosts;
}

}  // namespace syclcheck

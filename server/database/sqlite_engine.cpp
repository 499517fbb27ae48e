#include <optional>
#include <utility>

#include "core/util/sqlite.hpp"
#include "server/database/engine.hpp"
#include "server/database/sqlite_files.hpp"

namespace syclcheck {
namespace {

class SqliteEngine final : public Engine {
 public:
  explicit SqliteEngine(const std::string& path) {
    if (!path.empty()) m_files.emplace(path);
    m_database = std::make_unique<Sqlite>(m_files ? m_files->path() : ":memory:");
    // That would hide what a damaged file lacks.
    m_database->merge_log_on_close(false);
    m_database->execute("PRAGMA busy_timeout = 5000");
    // A commit is on the disk before it returns.
    m_database->execute("PRAGMA synchronous = FULL");
    m_database->execute("PRAGMA cache_size = -65536");
    m_database->execute("PRAGMA journal_size_limit = " + std::to_string(k_log_bytes));
  }
  SqliteEngine(const SqliteEngine&) = delete;
  SqliteEngine& operator=(const SqliteEngine&) = delete;

  ~SqliteEngine() override {
    if (!m_files || !m_is_checked || !is_in_place()) return;
    m_database->merge_log_on_close(true);
    m_database.reset();
    m_files->drop_needless_mark();
  }

  void run(const std::string& sql, Values values, const TakeRow& take) override {
    m_database->each_row(sql, values, take);
  }

  void begin(bool writes) override {
    // With a log, a backup can read while the daemon writes. The format check and a mere reader must change nothing.
    if (writes && m_is_checked && !std::exchange(m_has_log, true)) begin_log();
    execute(writes ? "BEGIN IMMEDIATE" : "BEGIN");
    m_writes = writes;
  }

  void commit() override {
    if (!m_files || !m_writes) return execute("COMMIT");
    const SqliteFiles::Commit newest = newest_commit();
    execute("COMMIT");
    if (is_in_place()) m_files->mark(newest);
  }

  size_t lock_format_version() override {
    if (m_files) {
      m_files->require_pages(number("PRAGMA page_count"), number("PRAGMA page_size"));
      const bool has_fleet = number("SELECT count(*) FROM pragma_table_info('fleet') WHERE name = 'seq'") > 0;
      m_files->require_commits(has_fleet ? newest_commit() : SqliteFiles::Commit());
    }
    m_is_checked = is_in_place();
    return number("PRAGMA user_version");
  }
  void set_format_version(size_t version) override { execute("PRAGMA user_version = " + std::to_string(version)); }
  bool is_in_place() override { return !m_files || !(m_database->has_moved() || m_files->have_shrunk()); }

 private:
  // This does not wait for another writer, as a transaction does.
  void begin_log() {
    try {
      execute("PRAGMA journal_mode = WAL");
    } catch (const std::runtime_error&) {
      for (const char* sql : {"BEGIN IMMEDIATE", "COMMIT", "PRAGMA journal_mode = WAL"}) execute(sql);
    }
  }

  SqliteFiles::Commit newest_commit() {
    SqliteFiles::Commit newest;
    run("SELECT instance, seq FROM fleet", {}, [&](Strings& row) { newest = {row[0], std::stol(row[1])}; });
    return newest;
  }

  std::optional<SqliteFiles> m_files;  // None for one in memory.
  std::unique_ptr<Sqlite> m_database;
  bool m_is_checked = false;
  bool m_has_log = false;
  bool m_writes = false;
};

}  // namespace

std::unique_ptr<Engine> open_sqlite(const std::string& path) { return std::make_unique<SqliteEngine>(path); }

}  // namespace syclcheck

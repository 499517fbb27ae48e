#include "server/database/database.hpp"

#include "core/util/error.hpp"
#include "core/util/pattern.hpp"
#include "server/database/migrations.hpp"

namespace syclcheck {

bool is_postgres_url(std::string_view place) {
  return place.starts_with("postgresql://") || place.starts_with("postgres://");
}

std::string placeholders(size_t count) { return join(Strings(count, "?"), ", "); }

std::string Database::name() const {
  if (!is_postgres_url(m_place)) return printable(m_place);
  // A password that is given as a parameter may hold an @ too.
  return "postgresql://" + printable(capture(m_place.substr(0, m_place.find("password=")), R"(://(?:.*@)?([^?]*))"));
}

void Database::connect() {
  auto engine = is_postgres_url(m_place) ? open_postgres(m_place) : open_sqlite(m_place);
  migrate(*engine);
  m_engine = std::move(engine);
}

void Database::open() {
  try {
    connect();
  } catch (const InputError& error) {
    throw InputError("cannot use " + name() + ": " + error.what());
  } catch (const std::exception& error) {
    const std::string message = "cannot use " + name() + ": " + printable(error.what());
    if (is_postgres_url(m_place)) throw DatabaseError(message);
    throw InputError(message + (contains(message, "malformed") ? ", as when it is cut short: restore a backup" : ""));
  }
}

void Database::guarded(const std::function<void(Engine&)>& work) {
  try {
    if (!m_engine && m_in_transaction) throw std::runtime_error("the connection was lost in a transaction");
    if (!m_engine) connect();
    work(*m_engine);
  } catch (const std::exception& error) {
    // One in memory would be lost with its connection.
    if (!m_place.empty()) m_engine.reset();
    throw DatabaseError(printable(error.what()));
  }
}

void Database::each_row(const std::string& sql, std::initializer_list<std::string_view> values, const TakeRow& take) {
  guarded([&](Engine& engine) { engine.run(sql, values, take); });
}

std::vector<Strings> Database::rows(const std::string& sql, std::initializer_list<std::string_view> values) {
  std::vector<Strings> all;
  each_row(sql, values, [&](Strings& row) { all.push_back(std::move(row)); });
  return all;
}

void Database::put(const std::string& table, const std::vector<Strings>& rows, const std::string& key) {
  constexpr size_t k_rows_at_once = 200;
  if (rows.empty()) return;
  const std::string& columns = table_columns().at(table);
  Strings updates;
  for (const auto& column : split(columns, ",")) {
    if (!has(split(key, ","), column)) updates.push_back(join({column, " = excluded.", column}, ""));
  }
  const std::string conflict = key.empty() ? "DO NOTHING" : "(" + key + ") DO UPDATE SET " + join(updates, ", ");
  for (size_t first = 0; first < rows.size(); first += k_rows_at_once) {
    const auto some = std::span(rows).subspan(first, std::min(k_rows_at_once, rows.size() - first));
    std::vector<std::string_view> values;
    for (const auto& row : some) values.insert(values.end(), row.begin(), row.end());
    const std::string tuples = join(Strings(some.size(), "(" + placeholders(some.front().size()) + ")"), ", ");
    const std::string sql =
        join({"INSERT INTO ", table, " (", columns, ") VALUES ", tuples, " ON CONFLICT ", conflict}, "");
    guarded([&](Engine& engine) { engine.run(sql, values, [](Strings& /*row*/) {}); });
  }
}

void Database::transaction(bool writes, const std::function<void()>& work) {
  const auto require_in_place = [](Engine& engine) {
    if (!engine.is_in_place()) throw std::runtime_error("the database's file was removed, replaced or cut short");
  };
  guarded([&](Engine& engine) {
    require_in_place(engine);
    engine.begin(writes);
  });
  m_in_transaction = true;
  try {
    work();
    guarded([&](Engine& engine) {
      engine.commit();
      require_in_place(engine);
    });
  } catch (...) {
    m_in_transaction = false;
    if (m_engine) guarded([](Engine& engine) { engine.execute("ROLLBACK"); });
    throw;
  }
  m_in_transaction = false;
}

}  // namespace syclcheck

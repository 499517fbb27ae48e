#include "core/util/sqlite.hpp"

#include <sqlite3.h>

#include <stdexcept>

namespace syclcheck {

Sqlite::Sqlite(const std::string& path) : m_connection(nullptr, sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open(path.c_str(), &connection);
  m_connection.reset(connection);
  check(status);
}

Sqlite Sqlite::from_image(std::string_view image) {
  Sqlite database(":memory:");
  // SQLite takes a pointer to mutable bytes, and with this flag never writes through it.
  auto* bytes = reinterpret_cast<unsigned char*>(const_cast<char*>(image.data()));
  const auto size = static_cast<sqlite3_int64>(image.size());
  database.check(
      sqlite3_deserialize(database.m_connection.get(), "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY));
  return database;
}

void Sqlite::check(int status) const {
  if (status != SQLITE_OK && status != SQLITE_DONE) {
    throw std::runtime_error(std::string("SQLite: ") + sqlite3_errmsg(m_connection.get()));
  }
}

std::vector<Strings> Sqlite::execute(const std::string& sql, std::initializer_list<std::string_view> values) {
  std::vector<Strings> rows;
  each_row(sql, values, [&](Strings& row) { rows.push_back(std::move(row)); });
  return rows;
}

void Sqlite::each_row(const std::string& sql, std::span<const std::string_view> values,
                      const std::function<void(Strings&)>& take) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(m_connection.get(), sql.c_str(), -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int parameter = 0;
  for (const auto value : values) {
    check(sqlite3_bind_text64(prepared, ++parameter, value.empty() ? "" : value.data(), value.size(), nullptr,
                              SQLITE_UTF8));
  }
  int status = SQLITE_OK;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Strings row;
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(prepared, column));
      // Only the error code tells a lack of memory from NULL.
      if (text == nullptr && sqlite3_errcode(m_connection.get()) == SQLITE_NOMEM) check(SQLITE_NOMEM);
      row.emplace_back(text != nullptr ? text : "", static_cast<size_t>(sqlite3_column_bytes(prepared, column)));
    }
    take(row);
  }
  check(status);
}

void Sqlite::merge_log_on_close(bool merges) {
  sqlite3_db_config(m_connection.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, merges ? 0 : 1, static_cast<int*>(nullptr));
}

bool Sqlite::has_moved() const {
  int moved = 0;
  sqlite3_file_control(m_connection.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

std::string Sqlite::image() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> bytes(sqlite3_serialize(m_connection.get(), "main", &size, 0),
                                                              sqlite3_free);
  if (!bytes) throw std::runtime_error("SQLite: out of memory");
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<size_t>(size)};
}

}  // namespace syclcheck

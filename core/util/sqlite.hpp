#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/util/strings.hpp"

struct sqlite3;

namespace syclcheck {

// One SQLite connection. Every failure throws std::runtime_error with SQLite's message.
class Sqlite {
 public:
  explicit Sqlite(const std::string& path);
  // A read-only database over bytes that outlive it.
  static Sqlite from_image(std::string_view image);

  // Runs one statement with `values` bound to its parameters, and returns its rows as text.
  std::vector<Strings> execute(const std::string& sql, std::initializer_list<std::string_view> values = {});
  // The same, one row at a time.
  void each_row(const std::string& sql, std::span<const std::string_view> values,
                const std::function<void(Strings&)>& take);
  // Whether the last connection to close writes the log into the file, and deletes it. By default it does.
  void merge_log_on_close(bool merges);
  // True if the file has been removed or replaced since it was opened.
  bool has_moved() const;
  // The bytes of the whole database.
  std::string image() const;

 private:
  void check(int status) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_connection;
};

}  // namespace syclcheck

#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/util/strings.hpp"

namespace syclcheck {

using Values = std::span<const std::string_view>;
using TakeRow = std::function<void(Strings&)>;

// One open connection, and all in which SQLite and PostgreSQL differ. Each failure throws std::runtime_error.
class Engine {
 public:
  virtual ~Engine() = default;

  // Each ? stands for a value. Values and cells are text, and NULL is empty.
  virtual void run(const std::string& sql, Values values, const TakeRow& take) = 0;
  // A transaction that only reads sees one moment.
  virtual void begin(bool writes) = 0;
  virtual void commit() = 0;
  // In a transaction that writes, and so that no other daemon migrates meanwhile. Throws if a part of it is lost.
  virtual size_t lock_format_version() = 0;
  virtual void set_format_version(size_t version) = 0;
  // False if what it writes would no longer be found again.
  virtual bool is_in_place() = 0;

  void execute(const std::string& sql) {
    run(sql, {}, [](Strings& /*row*/) {});
  }
  size_t number(const std::string& sql) {
    size_t value = 0;
    run(sql, {}, [&](Strings& row) { value = std::stoul(row.at(0)); });
    return value;
  }
};

// An empty path is a database in memory.
std::unique_ptr<Engine> open_sqlite(const std::string& path);
std::unique_ptr<Engine> open_postgres(const std::string& url);

}  // namespace syclcheck

#include <dlfcn.h>
#include <poll.h>
#include <postgresql/libpq-fe.h>

#include <array>
#include <chrono>

#include "core/util/error.hpp"
#include "server/database/engine.hpp"

namespace syclcheck {
namespace {

// libpq is opened only when it is needed, so that the daemon starts on machines without it.
void* libpq_symbol(const char* name) {
  static void* const k_library = dlopen("libpq.so.5", RTLD_NOW | RTLD_LOCAL);
  void* symbol = k_library != nullptr ? dlsym(k_library, name) : nullptr;
  if (symbol == nullptr) throw InputError("PostgreSQL needs libpq.so.5, which cannot be loaded: install libpq5");
  return symbol;
}

struct Libpq {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a member.
#define SYCLCHECK_FROM_LIBPQ(f) decltype(&::f) f = reinterpret_cast<decltype(&::f)>(libpq_symbol(#f))
  SYCLCHECK_FROM_LIBPQ(PQclear);
  SYCLCHECK_FROM_LIBPQ(PQconnectdbParams);
  SYCLCHECK_FROM_LIBPQ(PQconninfoFree);
  SYCLCHECK_FROM_LIBPQ(PQconninfoParse);
  SYCLCHECK_FROM_LIBPQ(PQconsumeInput);
  SYCLCHECK_FROM_LIBPQ(PQerrorMessage);
  SYCLCHECK_FROM_LIBPQ(PQfinish);
  SYCLCHECK_FROM_LIBPQ(PQflush);
  SYCLCHECK_FROM_LIBPQ(PQgetResult);
  SYCLCHECK_FROM_LIBPQ(PQgetvalue);
  SYCLCHECK_FROM_LIBPQ(PQisBusy);
  SYCLCHECK_FROM_LIBPQ(PQnfields);
  SYCLCHECK_FROM_LIBPQ(PQresultErrorMessage);
  SYCLCHECK_FROM_LIBPQ(PQresultStatus);
  SYCLCHECK_FROM_LIBPQ(PQsendQueryParams);
  SYCLCHECK_FROM_LIBPQ(PQsetnonblocking);
  SYCLCHECK_FROM_LIBPQ(PQsetNoticeProcessor);
  SYCLCHECK_FROM_LIBPQ(PQsetSingleRowMode);
  SYCLCHECK_FROM_LIBPQ(PQsocket);
  SYCLCHECK_FROM_LIBPQ(PQstatus);
#undef SYCLCHECK_FROM_LIBPQ
};

std::string with_numbered_parameters(const std::string& sql) {
  std::string numbered;
  int count = 0;
  for (const char c : sql) c == '?' ? numbered += "$" + std::to_string(++count) : numbered += c;
  return numbered;
}

class PostgresEngine final : public Engine {
 public:
  explicit PostgresEngine(const std::string& url) : m_connection(nullptr, m_pq.PQfinish) {
    // Of several servers, libpq would take the first that answers, though it is a standby.
    const char* kind = names_several_hosts(url) ? "read-write" : "";
    // What the URL says stands over the defaults before it.
    const std::array<const char*, 10> keys{"connect_timeout",      "tcp_user_timeout",
                                           "keepalives_idle",      "keepalives_interval",
                                           "keepalives_count",     "fallback_application_name",
                                           "target_session_attrs", "dbname",
                                           "client_encoding",      nullptr};
    const std::array<const char*, 10> values{"5",          "10000", "5",         "2",    "3",
                                             "syclcheckd", kind,    url.c_str(), "UTF8", nullptr};
    m_connection.reset(m_pq.PQconnectdbParams(keys.data(), values.data(), 1));
    if (m_pq.PQstatus(m_connection.get()) != CONNECTION_OK) fail(m_pq.PQerrorMessage(m_connection.get()));
    m_pq.PQsetNoticeProcessor(
        m_connection.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
    if (m_pq.PQsetnonblocking(m_connection.get(), 1) != 0) fail(m_pq.PQerrorMessage(m_connection.get()));
    if (const size_t limit = number("SELECT setting FROM pg_settings WHERE name = 'statement_timeout'"); limit > 0)
      m_patience = std::chrono::milliseconds(limit) + std::chrono::seconds(2);
    // In another, one label that it cannot hold would fail every report of the same commit.
    if (number("SELECT count(*) WHERE current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')") == 0)
      throw InputError("its encoding is not UTF-8: make one with `createdb --encoding=UTF8 --template=template0`");
    // A daemon that is frozen must not keep the others from writing.
    execute(
        "SELECT set_config('idle_in_transaction_session_timeout', '20s', false), set_config('lock_timeout', '25s', "
        "false)");
    execute("SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
  }

  void run(const std::string& sql, Values values, const TakeRow& take) override {
    const Strings terminated(values.begin(), values.end());
    std::vector<const char*> pointers;
    pointers.reserve(terminated.size());
    for (const auto& value : terminated) pointers.push_back(value.c_str());
    PGconn* connection = m_connection.get();
    if (m_pq.PQsendQueryParams(connection, with_numbered_parameters(sql).c_str(), static_cast<int>(pointers.size()),
                               nullptr, pointers.data(), nullptr, nullptr, 0) == 0)
      fail(m_pq.PQerrorMessage(connection));
    m_pq.PQsetSingleRowMode(connection);
    while (const std::unique_ptr<PGresult, void (*)(PGresult*)> result{next_result(), m_pq.PQclear}) {
      const ExecStatusType status = m_pq.PQresultStatus(result.get());
      if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) continue;
      if (status != PGRES_SINGLE_TUPLE) fail(m_pq.PQresultErrorMessage(result.get()));
      Strings row;
      for (int column = 0; column < m_pq.PQnfields(result.get()); ++column)
        row.emplace_back(m_pq.PQgetvalue(result.get(), 0, column));
      take(row);
    }
  }

  void begin(bool writes) override {
    execute(writes ? "BEGIN ISOLATION LEVEL READ COMMITTED" : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  }

  void commit() override { execute("COMMIT"); }

  size_t lock_format_version() override {
    execute("SELECT pg_advisory_xact_lock(7925)");
    if (number("SELECT count(to_regclass('format_version'))") == 0) return 0;
    return number("SELECT version FROM format_version");
  }

  void set_format_version(size_t version) override {
    execute("CREATE TABLE IF NOT EXISTS format_version (version BIGINT NOT NULL)");
    execute("DELETE FROM format_version");
    execute("INSERT INTO format_version VALUES (" + std::to_string(version) + ")");
  }

  bool is_in_place() override { return true; }

 private:
  bool names_several_hosts(const std::string& url) const {
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
        m_pq.PQconninfoParse(url.c_str(), nullptr), m_pq.PQconninfoFree);
    // libpq's own message would quote the password.
    if (!options) throw InputError("it is malformed: write it as postgresql://USER@HOST:PORT/NAME");
    for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
      if (one_of(option->keyword, {"host", "hostaddr"}) && option->val != nullptr && contains(option->val, ","))
        return true;
    }
    return false;
  }

  // PQgetResult alone would wait for ever on a frozen server, whose kernel still answers the keepalives.
  PGresult* next_result() {
    // Short, since poll does not see what TLS has already taken from the socket.
    constexpr std::chrono::milliseconds k_slice{100};
    PGconn* connection = m_connection.get();
    for (std::chrono::milliseconds silence{}; silence < m_patience;) {
      const int unsent = m_pq.PQflush(connection);
      if (unsent < 0) fail(m_pq.PQerrorMessage(connection));
      if (m_pq.PQisBusy(connection) == 0) return m_pq.PQgetResult(connection);
      pollfd request{m_pq.PQsocket(connection), static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN), 0};
      silence = poll(&request, 1, k_slice.count()) > 0 ? std::chrono::milliseconds() : silence + k_slice;
      if (m_pq.PQconsumeInput(connection) == 0) fail(m_pq.PQerrorMessage(connection));
    }
    fail("no answer within " + std::to_string(m_patience.count()) + " ms");
  }

  [[noreturn]] static void fail(std::string_view message) {
    throw std::runtime_error("PostgreSQL: " + std::string(trim(message.substr(0, message.find('\n')))));
  }

  const Libpq m_pq;
  std::unique_ptr<PGconn, void (*)(PGconn*)> m_connection;
  std::chrono::milliseconds m_patience = std::chrono::minutes(2);
};

}  // namespace

std::unique_ptr<Engine> open_postgres(const std::string& url) { return std::make_unique<PostgresEngine>(url); }

}  // namespace syclcheck

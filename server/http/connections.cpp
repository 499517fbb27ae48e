#include "server/http/connections.hpp"

#include <boost/asio/dispatch.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <unordered_map>

namespace syclcheck {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;
using ErrorCode = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::generic::stream_protocol, asio::io_context::executor_type>;

constexpr std::string_view k_continue = "HTTP/1.1 100 Continue\r\n\r\n";

class Connection;

}  // namespace

struct Connections::State {
  asio::io_context& io;
  const Limits limits;
  Handler& handler;
  std::unordered_map<std::uint64_t, std::shared_ptr<Connection>> open = {};
  std::uint64_t last_id = 0;
  size_t buffered_bytes = 0;
  bool draining = false;
  std::array<char, 16384> discarded = {};

  std::vector<std::shared_ptr<Connection>> all() const {
    std::vector<std::shared_ptr<Connection>> list;
    for (const auto& entry : open) list.push_back(entry.second);
    return list;
  }
};

namespace {

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  enum class Phase : std::uint8_t { idle, receiving, working, sending, closing };

  Connection(Connections::State& state, int socket, int family)
      : m_state(state),
        m_id(++state.last_id),
        m_socket(state.io.get_executor(), {family, 0}, socket),
        m_is_unix(family == AF_UNIX) {}

  void start(asio::ssl::context* tls) {
    m_state.open.emplace(m_id, shared_from_this());
    m_state.handler.connections_changed(m_state.open.size());
    if (tls == nullptr) return await_request();
    enter(Phase::idle, m_state.limits.transfer);
    m_tls.emplace(m_socket, *tls);
    m_tls->async_handshake(asio::ssl::stream_base::server, then(&Connection::await_request));
  }

  Phase phase() const { return m_phase; }
  Clock::time_point since() const { return m_since; }
  bool is_late(Clock::time_point now) const { return m_phase != Phase::working && now > m_deadline; }

  void expire() {
    if (m_phase != Phase::receiving) return close();
    ErrorCode ignored;
    m_socket.cancel(ignored);
    refuse(problem(408, "the request did not arrive within " + std::to_string(m_state.limits.transfer.count()) + " s"));
  }

  void close() {
    const auto self = shared_from_this();
    ErrorCode ignored;
    m_socket.close(ignored);
    hold(0);
    m_state.open.erase(m_id);
    m_state.handler.connections_changed(m_state.open.size());
  }

  void send(Response response) {
    m_state.handler.answered(m_method, m_path, response.status, Clock::now() - m_began);
    m_keep_alive = m_keep_alive && !m_state.draining;
    m_body = std::move(response.body);
    m_response = {};
    m_response.result(response.status);
    m_response.version(m_version);
    m_response.set(http::field::content_type, response.media_type);
    m_response.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) m_response.set(name, value);
    m_response.keep_alive(m_keep_alive);
    m_response.content_length(m_body->size());
    if (m_method != "HEAD") m_response.body() = {m_body->data(), m_body->size()};
    hold(m_body->size());
    enter(Phase::sending, m_state.limits.transfer);
    on_stream([this](auto& stream) { http::async_write(stream, m_response, then(&Connection::finish)); });
  }

 private:
  // A completion handler that goes on with `next`, or closes the connection on an error.
  struct Continuation {
    std::shared_ptr<Connection> self;
    void (Connection::*next)();
    bool fills_buffer;

    void operator()(const ErrorCode& error, size_t bytes = 0) const {
      // A read can complete just as its time runs out, or under TLS go on after that, when the answer is on its way.
      const bool overtaken = fills_buffer && self->m_phase >= Phase::sending;
      if (overtaken || error == asio::error::operation_aborted || !self->m_socket.is_open()) return;
      if (error) return self->close();
      if (fills_buffer) self->m_buffer.commit(bytes);
      (*self.*next)();
    }
  };
  Continuation then(void (Connection::*next)(), bool fills_buffer = false) {
    return {shared_from_this(), next, fills_buffer};
  }

  template <typename Operation>
  void on_stream(const Operation& operation) {
    m_tls ? operation(*m_tls) : operation(m_socket);
  }

  void enter(Phase phase, std::chrono::seconds time) {
    m_phase = phase;
    m_since = Clock::now();
    m_deadline = m_since + time;
  }

  // Sets this connection's part of the bytes that are buffered.
  void hold(size_t bytes) { m_state.buffered_bytes += bytes - std::exchange(m_held, bytes); }

  void await_request() {
    m_parser.emplace();
    m_parser->header_limit(static_cast<std::uint32_t>(m_state.limits.header_bytes));
    m_parser->body_limit(m_state.limits.body_bytes);
    m_method.clear();
    m_path.clear();
    m_head_bytes = 0;
    m_screened = false;
    m_expects_continue = false;
    enter(Phase::idle, m_state.limits.idle);
    m_buffer.size() > 0 ? parse() : read();
  }

  void read() {
    const auto room = m_buffer.prepare(m_screened ? 65536 : 4096);
    on_stream([&](auto& stream) { stream.async_read_some(room, then(&Connection::parse, true)); });
  }

  void parse() {
    if (m_phase == Phase::idle) {
      enter(Phase::receiving, m_state.limits.transfer);
      m_began = m_since;
    }
    while (m_buffer.size() > 0 && !m_parser->is_done()) {
      ErrorCode error;
      const size_t used = m_parser->put(m_buffer.data(), error);
      m_buffer.consume(used);
      if (!m_screened) m_head_bytes += used;
      // The parser bounds only what it is given at once, and would wait for ever for the end of a chunk's first line or
      // of a trailer.
      const size_t waiting = error == http::error::need_more ? m_buffer.size() : 0;
      if (std::max(m_head_bytes, waiting) > m_state.limits.header_bytes) error = http::error::header_limit;
      if (error == http::error::need_more) break;
      if (error) return refuse(describe(error));
      if (m_parser->is_header_done() && !m_screened && !take_head()) return;
    }
    hold(m_parser->get().body().size());
    constexpr size_t k_always_taken = 65536;
    if (m_held > k_always_taken && m_state.buffered_bytes > m_state.limits.buffered_bytes()) {
      return refuse(problem(503, "too many large requests are in progress"));
    }
    if (m_parser->is_done()) return dispatch();
    if (!std::exchange(m_expects_continue, false)) return read();
    on_stream([this](auto& stream) { asio::async_write(stream, asio::buffer(k_continue), then(&Connection::read)); });
  }

  Response describe(const ErrorCode& error) const {
    const Limits& limits = m_state.limits;
    if (error == http::error::header_limit) {
      return problem(431, "the request line and headers exceed the limit of " + std::to_string(limits.header_bytes) +
                              " bytes: send a long command with POST");
    }
    if (error == http::error::body_limit) {
      return problem(413, "the body exceeds the limit of " + std::to_string(limits.body_bytes) + " bytes", "body");
    }
    return problem(400, "this is not an HTTP/1.1 request: " + error.message());
  }

  // False if the request was refused.
  bool take_head() {
    const auto& head = m_parser->get();
    const std::string_view target = head.target();
    const size_t mark = std::min(target.find('?'), target.size());
    m_method = head.method_string();
    m_path = target.substr(0, mark);
    const auto text = [&](auto name) { return std::string(head[name]); };
    m_request = {m_method,
                 m_path,
                 std::string(target.substr(std::min(mark + 1, target.size()))),
                 text(http::field::host),
                 text(http::field::origin),
                 text(http::field::referer),
                 text("Sec-Fetch-Site"),
                 text(http::field::authorization),
                 {},
                 m_is_unix};
    m_version = head.version();
    // The parser takes a body in any other coding for none, and so for the next request.
    const bool has_end = head.count(http::field::transfer_encoding) == 0 || m_parser->chunked();
    m_keep_alive = has_end && head.keep_alive();
    m_expects_continue = m_version >= 11 && boost::beast::iequals(head[http::field::expect], "100-continue");
    m_screened = true;
    auto refusal =
        has_end ? m_state.handler.screen(m_request) : problem(400, "the only Transfer-Encoding here is chunked");
    if (refusal) refuse(std::move(*refusal));
    return !refusal;
  }

  // What is left of the request cannot be told from the next one, so the connection ends with this answer.
  void refuse(Response response) {
    m_keep_alive = m_keep_alive && m_parser->is_done();
    m_parser.reset();
    send(std::move(response));
  }

  void dispatch() {
    m_request.body = std::move(m_parser->get().body());
    m_phase = Phase::working;
    m_state.handler.handle(std::move(m_request), [&state = m_state, id = m_id](Response response) {
      asio::dispatch(state.io, [&state, id, answer = std::move(response)]() mutable {
        if (const auto found = state.open.find(id); found != state.open.end()) found->second->send(std::move(answer));
      });
    });
  }

  void finish() {
    m_body.reset();
    hold(0);
    if (m_buffer.capacity() > 16384) m_buffer.shrink_to_fit();
    if (m_state.draining) return close();
    if (m_keep_alive) return await_request();
    enter(Phase::closing, std::chrono::seconds(2));
    if (!m_tls) return linger();
    // Without close_notify, a client that reads to the end takes the answer for cut short. Its own is not waited for.
    SSL_set_shutdown(m_tls->native_handle(), SSL_RECEIVED_SHUTDOWN);
    m_tls->async_shutdown(then(&Connection::linger));
  }

  // Closing with unread input would reset the connection, and the client could lose the answer.
  void linger() {
    ErrorCode ignored;
    m_socket.shutdown(Socket::shutdown_send, ignored);
    discard();
  }

  // Not into `m_buffer`, which a read that was overtaken may still fill.
  void discard() { m_socket.async_read_some(asio::buffer(m_state.discarded), then(&Connection::discard)); }

  Connections::State& m_state;
  const std::uint64_t m_id;
  Socket m_socket;
  const bool m_is_unix;
  std::optional<asio::ssl::stream<Socket&>> m_tls;
  boost::beast::flat_buffer m_buffer;
  Phase m_phase = Phase::idle;
  Clock::time_point m_since;
  Clock::time_point m_deadline;
  size_t m_held = 0;

  // The exchange in progress.
  std::optional<http::request_parser<http::string_body>> m_parser;
  Request m_request;
  std::string m_method;
  std::string m_path;
  Clock::time_point m_began;
  unsigned m_version = 11;
  size_t m_head_bytes = 0;
  bool m_screened = false;
  bool m_keep_alive = false;
  bool m_expects_continue = false;
  http::response<http::span_body<const char>> m_response;
  std::shared_ptr<const std::string> m_body;
};

}  // namespace

Connections::Connections(asio::io_context& io, const Limits& limits, Handler& handler)
    : m_state(std::make_unique<State>(State{io, limits, handler})) {}

Connections::~Connections() = default;

void Connections::adopt(int socket, int family, asio::ssl::context* tls) {
  const auto connection = std::make_shared<Connection>(*m_state, socket, family);
  if (m_state->open.size() >= m_state->limits.connections) {
    const auto oldest = std::ranges::min_element(m_state->open, {}, [](const auto& entry) {
      return std::pair(entry.second->phase() == Connection::Phase::working, entry.second->since());
    });
    if (oldest->second->phase() == Connection::Phase::working) return;
    oldest->second->close();
  }
  connection->start(tls);
}

void Connections::sweep() {
  const auto now = Clock::now();
  for (const auto& connection : m_state->all()) {
    if (connection->is_late(now)) connection->expire();
  }
}

void Connections::drain() {
  m_state->draining = true;
  for (const auto& connection : m_state->all()) {
    const auto phase = connection->phase();
    if (phase != Connection::Phase::working && phase != Connection::Phase::sending) connection->close();
  }
}

bool Connections::empty() const { return m_state->open.empty(); }

}  // namespace syclcheck

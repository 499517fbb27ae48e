#include "core/http/client.hpp"

#include <fcntl.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <future>
#include <thread>

#include "core/util/error.hpp"
#include "core/util/release.hpp"
#include "core/util/unix_socket.hpp"
#include "core/util/url.hpp"

namespace syclcheck {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;
using Socket = asio::generic::stream_protocol::socket;
using Endpoints = std::vector<Socket::endpoint_type>;

constexpr size_t k_largest_answer = size_t{256} << 20;
constexpr std::uint32_t k_largest_head = 60000;  // Beast holds no field of 64 KiB.

// Runs one operation after another, all under one deadline.
class Session {
 public:
  Session(const ServerAddress& server, std::chrono::milliseconds deadline)
      : m_server(server), m_deadline(deadline), m_end(std::chrono::steady_clock::now() + deadline) {}

  HttpAnswer run(const http::request<http::string_body>& request) {
    connect();
    if (!m_server.tls) return converse(m_socket, request);
    asio::ssl::context context = tls_context();
    asio::ssl::stream<Socket&> stream(m_socket, context);
    ErrorCode is_name;
    asio::ip::make_address(m_server.host, is_name);
    if (is_name) SSL_set_tlsext_host_name(stream.native_handle(), m_server.host.c_str());
    X509_VERIFY_PARAM* checks = SSL_get0_param(stream.native_handle());
    if ((is_name ? X509_VERIFY_PARAM_set1_host(checks, m_server.host.c_str(), 0)
                 : X509_VERIFY_PARAM_set1_ip_asc(checks, m_server.host.c_str())) != 1) {
      fail("its name cannot be checked");
    }
    stream.async_handshake(asio::ssl::stream_base::client, done());
    const ErrorCode error = wait();
    if (const long problem = SSL_get_verify_result(stream.native_handle()); problem != X509_V_OK) {
      fail(std::string("its certificate is refused: ") + X509_verify_cert_error_string(problem) +
           " (SSL_CERT_FILE names the authorities to trust)");
    }
    check(error);
    return converse(stream, request);
  }

 private:
  struct Done {
    ErrorCode& error;
    void operator()(const ErrorCode& result, const auto&... /*more*/) const { error = result; }
  };
  Done done() { return {m_error}; }

  [[noreturn]] static void fail(const std::string& reason) { throw Unreachable(reason); }
  static void check(const ErrorCode& error) {
    if (error == http::error::body_limit) fail("the answer is larger than the limit of 256 MiB");
    if (error) fail(error.message());
  }
  ErrorCode wait() {
    m_io.restart();
    m_io.run_until(m_end);
    if (!m_io.stopped()) fail("no answer within " + std::to_string(m_deadline.count()) + " ms");
    return m_error;
  }

  // A look-up cannot be cancelled, and an io_context would wait for its own, so it has a thread that can be left
  // behind.
  Endpoints resolve() {
    std::packaged_task look_up([host = m_server.host, port = m_server.port] {
      asio::io_context io(1);
      ErrorCode error;
      Endpoints endpoints;
      for (const auto& entry : asio::ip::tcp::resolver(io).resolve(host, port, {}, error))
        endpoints.emplace_back(entry.endpoint());
      return std::pair(error, endpoints);
    });
    auto answer = look_up.get_future();
    std::thread thread(std::move(look_up));
    if (answer.wait_until(m_end) == std::future_status::timeout) {
      thread.detach();
      fail("its name was not resolved within " + std::to_string(m_deadline.count()) + " ms");
    }
    thread.join();
    const auto [error, endpoints] = answer.get();
    check(error);
    return endpoints;
  }

  void connect() {
    const Endpoints endpoints =
        m_server.socket.empty() ? resolve() : Endpoints{asio::local::stream_protocol::endpoint(m_server.socket)};
    asio::async_connect(m_socket, endpoints, done());
    check(wait());
    // The daemon starts compilers meanwhile.
    fcntl(m_socket.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  // OpenSSL is linked in, so it knows neither this system's configuration nor where it keeps its certificates.
  static asio::ssl::context tls_context() {
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
    asio::ssl::context context(asio::ssl::context::tls_client);
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    context.set_verify_mode(asio::ssl::verify_peer);
    context.set_default_verify_paths();
    for (const char* bundle :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
      ErrorCode absent;
      context.load_verify_file(bundle, absent);
    }
    ERR_clear_error();
    return context;
  }

  template <typename Stream>
  HttpAnswer converse(Stream& stream, const http::request<http::string_body>& request) {
    http::async_write(stream, request, done());
    wait();  // A daemon that refuses a request may answer before it has read all of it.
    boost::beast::flat_buffer buffer;
    buffer.reserve(65536);
    for (;;) {
      http::response_parser<http::string_body> parser;
      parser.header_limit(k_largest_head);
      parser.body_limit(k_largest_answer);
      // In one read with the body, Beast 1.74 forgets that the declared length is over the limit.
      http::async_read_header(stream, buffer, parser, done());
      check(wait());
      if (parser.get().result_int() / 100 == 1) continue;  // The real answer follows.
      http::async_read(stream, buffer, parser, done());
      // Many servers end a body of no declared length without TLS's close_notify. Ours are JSON, so a cut would show.
      if (const ErrorCode error = wait(); error != asio::ssl::error::stream_truncated || !parser.need_eof())
        check(error);
      return {parser.get().result_int(), std::move(parser.get().body()),
              std::string(parser.get()[http::field::location])};
    }
  }

  const ServerAddress& m_server;
  const std::chrono::milliseconds m_deadline;
  const std::chrono::steady_clock::time_point m_end;
  asio::io_context m_io{1};
  Socket m_socket{m_io};
  ErrorCode m_error;
};

// The address that a Location header means, which may be relative to the one that was asked.
std::string follow(const ServerAddress& from, std::string location) {
  location.erase(std::min(location.find('#'), location.size()));
  const std::string scheme = from.tls ? "https:" : "http:";
  if (location.find(':') < location.find_first_of("/?")) return location;
  if (location.starts_with("//")) return scheme + location;
  if (location.starts_with('/')) return scheme + "//" + from.authority + location;
  const std::string path = from.prefix.empty() ? "/" : from.prefix.substr(0, from.prefix.find('?'));
  return scheme + "//" + from.authority + (location.starts_with('?') ? path : path.substr(0, path.rfind('/') + 1)) +
         location;
}

}  // namespace

ServerAddress ServerAddress::parse(const std::string& url, const Environment& environment, const char* option) {
  ServerAddress address{url};
  if (const auto socket = unix_socket_path(url, environment, "")) {
    address.socket = *socket;
    address.authority = "localhost";
    return address;
  }
  std::string_view rest = trim(url);
  const size_t scheme_end = rest.find("://");
  const std::string scheme = scheme_end == std::string_view::npos ? "http" : lower(rest.substr(0, scheme_end));
  if (scheme_end != std::string_view::npos) rest.remove_prefix(scheme_end + 3);
  address.tls = scheme == "https";
  address.authority = rest.substr(0, rest.find('/'));
  address.prefix = percent_encode(rest.substr(address.authority.size()), "/%?&=+:@,;");
  const auto parts = split_authority(address.authority);
  if (!parts || !one_of(scheme, {"http", "https"})) {
    throw InputError(std::string(option) + ": '" + printable(url) +
                     "' is not an address. Write it as http://HOST:PORT, https://HOST:PORT or unix:PATH.");
  }
  address.host = parts->host;
  address.port = parts->port.empty() ? (address.tls ? "443" : "80") : parts->port;
  return address;
}

HttpAnswer exchange(const ServerAddress& server, HttpRequest asked, std::chrono::milliseconds deadline) {
  if (printable(asked.token) != asked.token) throw InputError("the token holds a control character");
  std::string target = server.prefix;
  while (!asked.route.empty() && target.ends_with('/')) target.pop_back();
  target += asked.route;
  if (asked.method.empty()) asked.method = asked.body.empty() ? "GET" : "POST";
  http::request<http::string_body> request(http::string_to_verb(asked.method), target.empty() ? "/" : target, 11);
  request.set(http::field::host, server.authority);
  request.set(http::field::user_agent, std::string("syclcheck/") + release());
  if (!asked.token.empty()) request.set(http::field::authorization, "Bearer " + asked.token);
  if (!asked.body.empty()) request.set(http::field::content_type, "application/json");
  request.body() = std::move(asked.body);
  request.keep_alive(false);
  request.prepare_payload();
  return Session(server, deadline).run(request);
}

std::string download(std::string url, const Environment& environment, std::chrono::milliseconds deadline) {
  constexpr int k_most_redirections = 5;
  for (int i = 0; i <= k_most_redirections; ++i) {
    const ServerAddress server = ServerAddress::parse(url, environment, "the address");
    HttpAnswer answer = exchange(server, {}, deadline);
    if (answer.status == 200) return std::move(answer.body);
    if (answer.status / 100 != 3 || answer.location.empty())
      throw Unreachable("it answered with HTTP status " + std::to_string(answer.status));
    url = follow(server, answer.location);
    if (!url.starts_with("https://") && (server.tls || !url.starts_with("http://")))
      throw Unreachable("it leads on to '" + printable(url) + "', which is not an https address");
  }
  throw Unreachable("it leads on to other addresses more than 5 times");
}

}  // namespace syclcheck

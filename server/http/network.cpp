#include "server/http/network.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>

#include "core/util/error.hpp"
#include "core/util/url.hpp"
#include "server/base/log.hpp"
#include "server/http/connections.hpp"

namespace syclcheck {
namespace {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using Acceptor = asio::basic_socket_acceptor<asio::generic::stream_protocol>;

std::optional<asio::ssl::context> load_tls(const NetworkOptions& options) {
  if (options.certificate.empty()) return std::nullopt;
  OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_session_cache_mode(context.native_handle(), SSL_SESS_CACHE_OFF);
  context.set_password_callback([](size_t /*size*/, auto /*purpose*/) { return std::string(); });
  ErrorCode error;
  context.use_certificate_chain_file(options.certificate, error);
  if (error) throw InputError("cannot read a PEM certificate from " + printable(options.certificate));
  context.use_private_key_file(options.key, asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(context.native_handle()) != 1) {
    throw InputError(printable(options.key) + " is not the certificate's key, as a PEM file without a passphrase");
  }
  return context;
}

// Probes need descriptors too, so connections never get all of them.
Limits within_descriptors(Limits limits) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, limits.connections * 2 + 256));
  setrlimit(RLIMIT_NOFILE, &files);
  limits.connections = std::min<size_t>(limits.connections, files.rlim_cur / 2);
  return limits;
}

bool is_own_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == geteuid() || peer.uid == 0);
}

struct Listener {
  explicit Listener(asio::io_context& io) : acceptor(io) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { close(); }

  void close() {
    if (!socket_file.empty()) unlink(std::exchange(socket_file, {}).c_str());
    ErrorCode ignored;
    acceptor.close(ignored);
  }

  Acceptor acceptor;
  int family = AF_UNIX;
  std::string url;
  std::string socket_file;
  bool paused = false;  // There was no descriptor left for a new connection.
};

}  // namespace

class Network::Loop {
 public:
  Loop(const NetworkOptions& options, Handler& handler)
      : m_tls(load_tls(options)), m_connections(m_io, within_descriptors(options.limits), handler) {
    for (const auto& address : options.addresses) {
      try {
        address.starts_with('/') ? bind_unix(address) : bind_tcp(address, options.loopback_only);
      } catch (const boost::system::system_error& error) {
        throw InputError("cannot listen on " + printable(address) + ": " + error.code().message() +
                         ". --listen names another address.");
      }
    }
  }

  bool is_exposed() const { return m_is_exposed; }

  Strings urls() const {
    Strings all;
    for (const auto& listener : m_listeners) all.push_back(listener.url);
    return all;
  }

  void run(std::chrono::milliseconds grace) {
    bool stopping = false;
    m_signals.async_wait([&](const ErrorCode& /*error*/, int /*number*/) { stopping = true; });
    for (auto& listener : m_listeners) accept(listener);
    tick();
    while (!stopping) run_one();
    log(Level::info, "stopping");
    for (auto& listener : m_listeners) listener.close();
    m_connections.drain();
    const auto end = std::chrono::steady_clock::now() + grace;
    while (!m_connections.empty() && std::chrono::steady_clock::now() < end) run_one();
  }

 private:
  // A connection that this leaves without a pending operation is closed by the sweep.
  void run_one() {
    try {
      m_io.run_one();
    } catch (const std::exception& error) {
      log(Level::error, "a connection failed", {{"error", error.what()}});
    }
  }

  Listener& open(const Acceptor::endpoint_type& endpoint) {
    Listener& listener = m_listeners.emplace_back(m_io);
    listener.family = endpoint.protocol().family();
    listener.acceptor.open(endpoint.protocol());
    fcntl(listener.acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
    listener.acceptor.set_option(Acceptor::reuse_address(true));
    if (listener.family != AF_UNIX) listener.acceptor.set_option(asio::ip::tcp::no_delay(true));
    listener.acceptor.native_non_blocking(true);
    listener.acceptor.bind(endpoint);
    listener.acceptor.listen();
    return listener;
  }

  void bind_tcp(const std::string& address, bool loopback_only) {
    const auto parts = split_authority(address);
    if (!parts || parts->port.empty()) {
      throw InputError("--listen: '" + printable(address) +
                       "' is not an address. Write it as 127.0.0.1:7925, [::1]:7925 or unix:PATH.");
    }
    const std::string host = parts->host == "localhost" ? "127.0.0.1" : parts->host;
    asio::ip::tcp::endpoint endpoint = *asio::ip::tcp::resolver(m_io).resolve(host, parts->port, {}).begin();
    if (!endpoint.address().is_loopback()) {
      if (loopback_only) {
        throw InputError(printable(address) +
                         " can be reached from other machines, so it needs tokens: give --token-file, or make one with "
                         "`syclcheckd new-token`");
      }
      m_is_exposed = true;
      if (!m_tls) log(Level::warning, "without TLS, tokens cross the network in the clear", {{"address", address}});
    }
    Listener& listener = open(endpoint);
    const auto bound = listener.acceptor.local_endpoint();
    std::memcpy(endpoint.data(), bound.data(), bound.size());
    listener.url =
        (m_tls ? "https://" : "http://") + address.substr(0, address.rfind(':') + 1) + std::to_string(endpoint.port());
  }

  void bind_unix(const std::string& path) {
    const asio::local::stream_protocol::endpoint endpoint(path);
    // A daemon that was killed leaves its socket behind, with nobody listening.
    ErrorCode error;
    asio::local::stream_protocol::socket(m_io).connect(endpoint, error);
    struct stat status {};
    if (error == asio::error::connection_refused && lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode))
      unlink(path.c_str());
    const mode_t mask = umask(0177);
    Listener& listener = open(endpoint);
    umask(mask);
    listener.socket_file = path;
    listener.url = "unix:" + path;
  }

  // Asio's own accept would leave the socket open in every compiler that a probe starts.
  void accept(Listener& listener) {
    listener.acceptor.async_wait(Acceptor::wait_read, [this, &listener](const ErrorCode& error) {
      if (error || !listener.acceptor.is_open()) return;
      const int socket = accept4(listener.acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      listener.paused = socket < 0 && (errno == EMFILE || errno == ENFILE);
      if (!listener.paused) accept(listener);
      if (socket < 0) return;
      const bool is_unix = listener.family == AF_UNIX;
      if (is_unix && !is_own_user(socket)) {
        ::close(socket);
      } else {
        m_connections.adopt(socket, listener.family, m_tls && !is_unix ? &*m_tls : nullptr);
      }
    });
  }

  void tick() {
    m_timer.expires_after(std::chrono::milliseconds(250));
    m_timer.async_wait([this](const ErrorCode& /*error*/) {
      tick();
      m_connections.sweep();
      for (auto& listener : m_listeners) {
        if (std::exchange(listener.paused, false)) accept(listener);
      }
    });
  }

  asio::io_context m_io{1};
  asio::signal_set m_signals{m_io, SIGTERM, SIGINT};
  asio::steady_timer m_timer{m_io};
  std::optional<asio::ssl::context> m_tls;
  bool m_is_exposed = false;
  std::list<Listener> m_listeners;
  Connections m_connections;
};

Network::Network(const NetworkOptions& options, Handler& handler) : m_loop(std::make_unique<Loop>(options, handler)) {}

Network::~Network() = default;

Strings Network::urls() const { return m_loop->urls(); }

bool Network::is_exposed() const { return m_loop->is_exposed(); }

void Network::run(std::chrono::milliseconds grace) { m_loop->run(grace); }

}  // namespace syclcheck

#include <malloc.h>
#include <unistd.h>

#include <filesystem>

#include "core/probe/driver_child.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/inheritance.hpp"
#include "core/util/release.hpp"
#include "server/errands.hpp"
#include "server/service.hpp"

namespace syclcheck {
namespace {

constexpr std::chrono::seconds k_grace{2};

// Empty for one in memory. An account without a home can still run the daemon, but for a fleet.
std::string database_place(const Config& config) {
  if (config.fleet.simulated || !config.database.empty()) return config.database;
  std::error_code error;
  if (config.data_is_default && !config.data.empty() && std::filesystem::create_directories(config.data, error))
    std::filesystem::permissions(config.data, std::filesystem::perms::owner_all, error);
  if (!config.data_is_default || access(config.data.c_str(), W_OK) == 0) return config.data + "/syclcheck.sqlite";
  log(Level::warning, "there is no data folder to write to, so nothing is kept: give --data");
  return {};
}

Database open_database(const Config& config) {
  Database database(database_place(config));
  try {
    database.open();
  } catch (const DatabaseError& error) {
    log(Level::warning, "it starts without its database, and will go on trying", {{"error", error.what()}});
  }
  return database;
}

void serve(const Config& config, const Environment& environment) {
  set_log_level(config.log_level);
  // A compiler resolves what is not an absolute path against this folder.
  std::filesystem::current_path("/");
  signal(SIGPIPE, SIG_IGN);
  // There is nothing to reload by hand, and a closed terminal is no reason to stop.
  signal(SIGHUP, [](int /*number*/) {});
  // Large bodies go back to the system when they are freed.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);

  Service service(config, environment, open_database(config));
  NetworkOptions options = config.network;
  options.loopback_only = options.loopback_only && !service.may_have_tokens();
  Network network(options, service);
  service.start(network.is_exposed());
  for (const auto& url : network.urls()) log(Level::info, "listening", {{"url", url}, {"version", release()}});
  network.run(k_grace);
  service.stop();
  // All is done, so a second signal must not turn this into a failure.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  log(Level::info, "stopped");
}

}  // namespace
}  // namespace syclcheck

int main(int argc, char** argv) {
  using namespace syclcheck;
  try {
    run_if_driver_child(argc, argv);
    repair_inheritance();
    const Environment environment = process_environment();
    const Config config = read_config({argv + 1, argv + argc}, environment);
    if (config.help.empty() && config.errand.words.empty()) {
      serve(config, environment);
    } else if (!write_all(STDOUT_FILENO,
                          config.help.empty() ? run_errand(config.errand, database_place(config)) : config.help)) {
      throw std::system_error(errno, std::generic_category(), "cannot write the answer");
    }
    return 0;
  } catch (const std::exception& error) {
    log(Level::error, error.what());
    return 2;
  }
}

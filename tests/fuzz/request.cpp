// `METHOD TARGET HOST ORIGIN`, a newline and a body, for a daemon with the simulated fleet in memory and no socket.
#include <future>
#include <nlohmann/json.hpp>

#include "server/fleet/skim.hpp"
#include "server/service.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

class SimulatedDaemon {
 public:
  SimulatedDaemon() {
    set_log_level(Level::error);
    m_config.fleet.simulated = true;
    m_config.fleet.most_hosts = 200;
    Database database("");
    database.open();
    m_service.emplace(m_config, Environment(), std::move(database));
  }
  ~SimulatedDaemon() { m_service->stop(); }

  Response answer(Request request) {
    // The headers are read, but a token that an earlier input has made must not shut out all later ones.
    m_service->screen(request);
    request.over_unix_socket = true;
    if (auto refusal = m_service->screen(request)) return *refusal;
    const Route::Kind kind = find_route(request.path)->kind;
    if (kind == Route::Kind::environment || (kind == Route::Kind::verdict && !read_question(request).facts))
      throw InputError("this would probe the machine");
    const auto response = std::make_shared<std::promise<Response>>();
    auto future = response->get_future();
    m_service->handle(std::move(request), [response](Response made) { response->set_value(std::move(made)); });
    return future.get();
  }

 private:
  Config m_config;
  std::optional<Service> m_service;
};

Request request_in(std::string_view input) {
  const size_t end = std::min(input.find('\n'), input.size());
  Strings words = split(input.substr(0, end), " ");
  words.resize(4);
  const size_t mark = std::min(words[1].find('?'), words[1].size());
  Request request{words[0], words[1].substr(0, mark), words[1].erase(0, mark + 1), words[2], words[3]};
  request.body = input.substr(std::min(end + 1, input.size()));
  return request;
}

void compare_parsers(const std::string& body) {
  const auto skimmed = skim_report(body);
  if (!skimmed || !skimmed->envelope.is_object()) return;
  Json whole;
  try {
    whole = parse_json(body, "the body");
  } catch (const InputError&) {
    return;
  }
  whole.erase("snapshot");
  require(parse_json(dump_json(skimmed->envelope), "the envelope") == whole,
          "skimming a report agrees with parsing it");
}

}  // namespace

void try_request(std::string_view input) {
  static SimulatedDaemon daemon;
  const Request request = request_in(input);
  if (request.path == "/v1/reports") compare_parsers(request.body);
  const Response response = daemon.answer(request);
  constexpr unsigned k_fleet_is_full = 507;
  require(response.status < 500 || response.status == k_fleet_is_full, "the daemon does not fail: " + *response.body);
  if (response.media_type.ends_with("json")) require(Json::accept(*response.body), "an answer is JSON");
  if (response.status >= 400) throw InputError("the daemon refused it");
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a seed has several lines.
Strings request_seeds() {
  const std::string snapshot = snapshot_of({"ubuntu", "icpx-2025-3", "cpu"}).dump();
  return {
      "GET /healthz localhost:7925 http://localhost:7925",
      "GET /v1/verdict?probe=0&command=nvcc+a.cu&assume=cuda%3D12.4&env=A=b&for=kokkos@4.3&format=sarif [::1]:80",
      "GET /v1/matrix?against=gcc",
      "GET /v1/rules/cuda-arch-removed",
      "GET /v1/overview?days=3&label=team=tools",
      "GET /v1/hosts?status=incompatible&compiler=icpx&device=sm_90&sort=status&limit=5&offset=1&format=csv",
      "GET /v1/hosts/train-01/history?limit=2",
      "GET /v1/hosts/train-01/snapshot",
      "GET /v1/hosts/train-02",
      "GET /v1/groups?host=train*&silent=false",
      "GET /v1/changes?limit=3&finding=cuda-arch-removed",
      "GET /v1/diff?from=train-01&to=sim-01",
      "GET /v1/what-if?assume=cuda=13.0&host=sim-01",
      "GET /v1/capable?command=icpx+-fsycl+a.cpp&stage=run&pool=pull-requests",
      "GET /dashboard/icon.svg",
      "DELETE /v1/hosts/runner-01",
      "POST /v1/tokens\n"
      R"({"name": "ci", "role": "report", "hosts": ["ci-*"]})",
      "POST /v1/explain?assume=cuda=13.0&format=text\nptxas fatal : Value 'sm_50' is not defined for option 'gpu-name'",
      "POST /v1/fix\n"
      R"({"probe": false, "argv": ["nvcc", "-arch=sm_50", "a.cu"], "assume": {"cuda": "13.0", "gcc": 12}})",
      "POST /v1/verdict?format=markdown\n"
      R"({"command": "icpx -c @r a.cpp", "link": "icpx a.o", "directory": "/w", "env": {"HOME": "/w"}, "probe": false,
          "files": {"r": "-fsycl"}, "waive": [{"rule": "x", "reason": "y"}], "ignore": ["cuda-arch-removed"]})",
      "POST /v1/verdict\n"
      R"({"jobs": [{"command": {"program": "icpx", "arguments": ["-fsycl", "a.o"]}, "object_images": ["spir64"], "count": 2}],
          "require_device": true, "snapshot": )" +
          snapshot + "}",
      "POST /v1/verdict\n"
      R"({"compile_commands": [{"command": "icpx -fsycl a.cpp"}], "transcript": [
          {"argv": "icpx --version", "output": "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)\n"},
          {"argv": "/c/bin/ptxas --version", "output": "Cuda compilation tools, release 12.4, V12.4.131"},
          {"argv": "icpx -fsycl a.cpp -### -v", "output": "Selected GCC installation: /g/12\n)"
      R"(Found CUDA installation: /c, version 12.4\n \"clang\" \"-cc1\" \"-fsycl-is-host\"\n \"/c/bin/ptxas\" \"-O3\""}]})",
      "POST /v1/reports?age_ms=5\n"
      R"({"schema_version": 1, "id": "1", "host": "node", "environment": "e", "labels": {"a": "b", "c": 1},
          "interval_seconds": 60, "commands": ["icpx -fsycl a.cpp"], "snapshot": )" +
          snapshot + "}"};
}
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace syclcheck::fuzz

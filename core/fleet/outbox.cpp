#include "core/fleet/outbox.hpp"

#include <fcntl.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/http/problem.hpp"
#include "core/util/checksum.hpp"
#include "core/util/clock.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/folders.hpp"
#include "core/util/paths.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_waiting = 1000;

// Empty if something else than a daemon has answered, as a proxy's login page may.
std::string acknowledged_status(const HttpAnswer& answer) {
  try {
    const Json receipt = parse_json(answer.body, "the answer");
    return answer.status / 100 == 2 ? printable(Field(&receipt, "")["status"].text()) : "";
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Outbox::Outbox(ServerAddress server, std::string token, const Environment& environment, const std::string& sender,
               std::chrono::milliseconds deadline)
    : m_server(std::move(server)),
      m_token(std::move(token)),
      m_folder(data_folder(environment, "SYCLCHECK_OUTBOX", "outbox")),
      m_deadline(deadline) {
  const std::string place =
      join({m_server.host, m_server.port, m_server.socket, join(split(m_server.prefix, "/"), "/"), sender}, " ");
  if (!m_folder.empty()) m_folder += "/" + sha256(place).substr(0, 16);
}

// A name begins with the time at which its report was made.
Strings Outbox::waiting() const {
  Strings paths;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(m_folder, absent)) {
    if (matches(entry.path().filename().string(), R"(\A\d{13}-\w+\.json\z)")) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

Outbox::Result Outbox::post(std::string body, Time made, Delivery& delivery) const {
  // An age, and not a time, so that the two clocks need not agree.
  const std::string route = "/v1/reports?age_ms=" + std::to_string(std::max(time_now() - made, Time{0}));
  const std::string daemon = "the daemon at " + printable(m_server.url);
  HttpAnswer answer;
  try {
    answer = exchange(m_server, {route, std::move(body), m_token}, m_deadline);
  } catch (const Unreachable& error) {
    delivery.problems.push_back("cannot reach " + daemon + ": " + error.what());
    return Result::later;
  }
  delivery.status = acknowledged_status(answer);
  if (!delivery.status.empty()) {
    ++delivery.sent;
    return Result::sent;
  }
  const std::string detail = problem_detail(answer);
  delivery.problems.push_back(daemon + " answered with HTTP status " + std::to_string(answer.status) +
                              (detail.empty() ? ", and not as syclcheckd does" : ": " + detail));
  delivery.refused = !detail.empty() && answer.status / 100 == 4 && answer.status != 408 && answer.status != 429;
  return delivery.refused && (answer.status == 400 || answer.status == 413) ? Result::never : Result::later;
}

bool Outbox::flush(const std::string& newest, Delivery& delivery) const {
  const auto end = std::chrono::steady_clock::now() + 2 * m_deadline;
  for (const auto& path : waiting()) {
    if (std::chrono::steady_clock::now() > end) return false;
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    const auto body = file ? file.read(2 * k_largest_snapshot) : std::nullopt;
    if (!body) continue;  // Another process has sent it.
    const Result result =
        body->empty() ? Result::never : post(*body, std::stol(std::string(base_name(path))), delivery);
    if (result == Result::later) return false;
    std::error_code error;
    if (result == Result::sent) {
      std::filesystem::remove(path, error);
      delivery.delivered = delivery.delivered || path == newest;
      continue;
    }
    if (body->empty()) delivery.problems.emplace_back("a waiting report is empty");
    std::filesystem::rename(path, path + ".refused", error);
    delivery.problems.push_back(error ? "that report, " + printable(path) + ", cannot be set aside: " + error.message()
                                      : "that report is set aside as " + printable(path) + ".refused");
    if (path != newest) delivery.refused = false;
  }
  return true;
}

Delivery Outbox::send(const Json& report, bool keep) const {
  Delivery delivery;
  const Time made = time_now();
  const std::string body = dump_json(report, -1);
  const std::string path = m_folder + "/" + std::to_string(made) + "-" + report.at("id").get<std::string>() + ".json";
  const bool kept = keep && !m_folder.empty() && replace_file_durably(path, body, 0600);
  const std::string why_not = m_folder.empty() ? "there is no home folder" : std::generic_category().message(errno);
  if (flush(path, delivery) && !kept) delivery.delivered = post(body, made, delivery) == Result::sent;
  if (keep && !kept && !delivery.delivered)
    delivery.problems.push_back("the report cannot wait on disk, and is lost: " + why_not +
                                ". SYCLCHECK_OUTBOX names another folder");

  const Strings left = waiting();
  // It may have gone out with another process's.
  if (kept && !delivery.refused && !has(left, path)) delivery.delivered = true;
  delivery.waiting = std::min(left.size(), k_most_waiting);
  for (size_t i = 0; i < left.size() - delivery.waiting; ++i) {
    std::error_code ignored;
    std::filesystem::remove(left[i], ignored);
    add_once(delivery.problems, "more than 1,000 reports were waiting, so the oldest is dropped");
  }
  return delivery;
}

}  // namespace syclcheck

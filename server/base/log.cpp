#include "server/base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/util/json.hpp"

namespace syclcheck {
namespace {

spdlog::level::level_enum spdlog_level(Level level) {
  return std::array{spdlog::level::debug, spdlog::level::info, spdlog::level::warn, spdlog::level::err}.at(
      static_cast<size_t>(level));
}

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("syclcheckd", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)", spdlog::pattern_time_type::utc);
    return made;
  }();
  return instance;
}

}  // namespace

std::string_view name(Level level) {
  return std::to_array<std::string_view>({"debug", "info", "warning", "error"}).at(static_cast<size_t>(level));
}

void set_log_level(Level level) { logger().set_level(spdlog_level(level)); }

bool logs(Level level) { return logger().should_log(spdlog_level(level)); }

void log(Level level, std::string_view message, std::initializer_list<LogField> fields) {
  if (!logs(level)) return;
  Json entry = {{"message", message}};
  for (const auto& field : fields) std::visit([&](const auto& value) { entry[field.first] = value; }, field.second);
  // The pattern has opened the object.
  const std::string rest = dump_json(entry, -1).substr(1);
  logger().log(spdlog_level(level), spdlog::string_view_t(rest));
}

}  // namespace syclcheck

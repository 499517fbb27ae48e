#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <variant>

// The daemon's log: one JSON object a line, on standard error.
namespace syclcheck {

enum class Level : std::uint8_t { debug, info, warning, error };

std::string_view name(Level level);

void set_log_level(Level level);
bool logs(Level level);

using LogField = std::pair<const char*, std::variant<std::string_view, std::uint64_t, double>>;
void log(Level level, std::string_view message, std::initializer_list<LogField> fields = {});

}  // namespace syclcheck

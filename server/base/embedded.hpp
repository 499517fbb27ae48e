#pragma once

#include <string_view>

// Files that the build puts inside the daemon: see cmake/Embed.cmake.
namespace syclcheck {

std::string_view embedded_openapi();
std::string_view embedded_request_schema();
std::string_view embedded_rules_schema();
std::string_view embedded_snapshot_schema();
std::string_view embedded_verdict_schema();
std::string_view embedded_report_schema();
std::string_view embedded_fleet_schema();
std::string_view embedded_difference_schema();
std::string_view embedded_matrix_schema();
std::string_view embedded_demonstration();
// Empty if the dashboard has none of this name.
std::string_view embedded_dashboard_file(std::string_view name);

}  // namespace syclcheck

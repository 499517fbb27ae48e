#include "server/dashboard.hpp"

#include "core/util/paths.hpp"
#include "server/base/embedded.hpp"

namespace syclcheck {

Response dashboard_response(const std::string& name) {
  static const std::map<std::string_view, std::string_view> k_types{{"html", "text/html; charset=utf-8"},
                                                                    {"css", "text/css; charset=utf-8"},
                                                                    {"js", "text/javascript; charset=utf-8"},
                                                                    {"svg", "image/svg+xml"}};
  const std::string file = name.empty() ? "index.html" : name;
  const std::string_view content = embedded_dashboard_file(file);
  if (content.empty()) return problem(404, "the dashboard has no such file");
  Response response = make_response(k_types.at(extension(file)), std::string(content));
  response.headers = {{"Content-Security-Policy",
                       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                       "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"},
                      {"Referrer-Policy", "same-origin"},
                      {"Cache-Control", "no-cache"}};
  return response;
}

}  // namespace syclcheck

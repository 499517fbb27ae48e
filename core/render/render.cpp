#include "core/render/render.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "core/render/json.hpp"

namespace syclcheck {
namespace {

constexpr auto k_names = std::to_array<std::string_view>({"text", "json", "sarif", "junit", "markdown"});
constexpr auto k_media_types =
    std::to_array<std::string_view>({"text/plain; charset=utf-8", "application/json", "application/sarif+json",
                                     "application/xml", "text/markdown; charset=utf-8"});

}  // namespace

std::string_view name(Format format) { return k_names.at(static_cast<size_t>(format)); }

std::string_view media_type(Format format) { return k_media_types.at(static_cast<size_t>(format)); }

Format parse_format(std::string_view text) {
  const auto* found = std::ranges::find(k_names, lower(text));
  if (found == k_names.end()) {
    throw InputError("--format: '" + printable(text) + "' is not a format." +
                     suggestion(text, {k_names.begin(), k_names.end()}));
  }
  return static_cast<Format>(found - k_names.begin());
}

std::string render(const Verdict& verdict, const Inventory& inventory, const RenderOptions& options) {
  switch (options.format) {
    case Format::json:
      return (options.compact ? verdict_as_json_line(verdict, inventory)
                              : dump_json(verdict_to_json(verdict, inventory))) +
             "\n";
    case Format::sarif:
      return verdict_to_sarif(verdict, options) + "\n";
    case Format::junit:
      return verdict_to_junit(verdict, options);
    case Format::markdown:
      return verdict_to_markdown(verdict, inventory, options);
    case Format::text:
      break;
  }
  return verdict_to_text(verdict, inventory, options);
}

}  // namespace syclcheck

#include "tests/fuzz/properties.hpp"

#include <nlohmann/json.hpp>

#include "core/render/json_reader.hpp"
#include "core/render/render.hpp"

namespace syclcheck::fuzz {

void require(bool holds, std::string_view property) {
  if (!holds) throw std::logic_error("it does not hold that " + std::string(property));
}

void require_plain_text(std::string_view text, std::string_view what) {
  const std::string spaced = replace_all(replace_all(text, "\t", " "), "\n", " ");
  const std::string plain = printable(spaced);
  if (plain == spaced) return;
  const auto at = static_cast<size_t>(std::ranges::mismatch(plain, spaced).in1 - plain.begin());
  require(false, std::string(what) + " is plain text: " + plain.substr(at - std::min<size_t>(at, 60), 100));
}

void require_accepted(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    require(false, std::string("we can read what we wrote: ") + error.what());
  }
}

void require_rendering(const Verdict& verdict, const Inventory& inventory, size_t choice) {
  constexpr size_t k_formats = 5;
  RenderOptions options{static_cast<Format>(choice % k_formats)};
  options.verbose = choice / k_formats % 2 == 1;
  options.compact = true;
  options.directory = options.home = "/work";
  const std::string text = render(verdict, inventory, options);
  if (options.format == Format::sarif) return require(Json::accept(text), "SARIF is JSON");
  if (options.format != Format::json) return require_plain_text(text, name(options.format));
  // Other documents than these hold a program or a log, and are never read back.
  if (verdict.program || verdict.log) return require(Json::accept(text), "a verdict is JSON");
  require_accepted([&] {
    const Verdict again = verdict_from_json(parse_json(text, "the verdict"));
    require(again.status() == verdict.status() && again.findings.size() == verdict.findings.size(),
            "a verdict is the same after JSON");
  });
}

}  // namespace syclcheck::fuzz

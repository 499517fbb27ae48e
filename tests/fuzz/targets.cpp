#include "tests/fuzz/targets.hpp"

#include <array>

#include "tests/fuzz/properties.hpp"

namespace syclcheck::fuzz {

bool Target::accepts(std::string_view input) const {
  try {
    read(input);
    return true;
  } catch (const InputError& error) {
    require_plain_text(error.what(), "an error");
    return false;
  }
}

std::span<const Target> targets() {
  static constexpr auto k_targets = std::to_array<Target>({
      {"command", try_command, command_seeds},
      {"version", try_version, version_seeds},
      {"selector", try_selector, selector_seeds},
      {"condition", try_condition, condition_seeds},
      {"log", try_log, log_seeds},
      {"image", try_image, image_seeds},
      {"snapshot", try_snapshot, snapshot_seeds},
      {"request", try_request, request_seeds},
  });
  return k_targets;
}

const Target& target_named(std::string_view name) {
  Strings names;
  for (const auto& target : targets()) {
    if (target.name == name) return target;
    names.emplace_back(target.name);
  }
  throw InputError("'" + printable(name) + "' is not a fuzz target." + suggestion(name, names));
}

}  // namespace syclcheck::fuzz

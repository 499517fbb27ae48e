#pragma once

#include <span>

#include "core/util/strings.hpp"

namespace syclcheck::fuzz {

// One of our readers, with what is done with its result. The input is never run, and no file that it names is opened.
struct Target {
  std::string_view name;
  void (*read)(std::string_view input);
  Strings (*seeds)();

  // False if the input is refused with a proper InputError. Any exception that comes out of this is a fault.
  bool accepts(std::string_view input) const;
};

std::span<const Target> targets();
// Throws InputError if there is none.
const Target& target_named(std::string_view name);

void try_command(std::string_view input);
Strings command_seeds();
void try_version(std::string_view input);
Strings version_seeds();
void try_selector(std::string_view input);
Strings selector_seeds();
void try_condition(std::string_view input);
Strings condition_seeds();
void try_log(std::string_view input);
Strings log_seeds();
void try_image(std::string_view input);
Strings image_seeds();
void try_snapshot(std::string_view input);
Strings snapshot_seeds();
void try_request(std::string_view input);
Strings request_seeds();

}  // namespace syclcheck::fuzz

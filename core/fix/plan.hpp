#pragma once

#include <functional>

#include "core/judge/verdict.hpp"
#include "core/judge/world.hpp"

namespace syclcheck {

// What a change costs its user. The search takes the cheapest sum first.
namespace cost {
inline constexpr int k_flag = 10;
inline constexpr int k_toolkit = 20;
inline constexpr int k_gcc = 22;
inline constexpr int k_compiler = 30;
inline constexpr int k_warning = 45;  // For each one that remains.
inline constexpr int k_loss = 50;     // Something is given up, and the program still runs on the same devices.
inline constexpr int k_install = 100;
inline constexpr int k_lost_devices = 150;
}  // namespace cost

// One thing to do differently.
struct Change {
  std::string part;   // "cuda", "arch", ...: a plan changes each at most once.
  std::string label;  // "CUDA 12.4": tells it from the other changes of that part.
  int cost = 0;

  // What the user does. Each is empty if there is nothing of the kind.
  std::function<void(Strings&)> edit = {};
  std::string program = {};
  Environment environment = {};
  std::string needs = {};
  std::string release = {};  // Of the part, to be installed.

  // What is said of it.
  std::string text = {};  // Without a full stop.
  std::string steps = {};
  std::string gives_up = {};
  std::string place = {};  // Where the part is installed.

  // How it is judged. With a substitute or assumptions, the judge gets these in the place of the changed command, so
  // that what the compiler said of the first command still holds.
  Substitute substitute = {};
  Strings assume = {};
  std::string real_compiler = {};  // Where `environment` steers a wrapper to it.
  std::string cures = {};          // A rule that cannot see what `needs` does.
  FactSet used = {};               // With a release: the configuration that it was chosen for.

  // Sets `text` from what `edit` does to these arguments. False if that is nothing.
  bool describe_edit(const Strings& arguments);
};

// A command with some changes.
struct Plan {
  Command command;  // As the user would type it.
  Job judged;
  Substitute substitute = {};
  std::vector<Change> changes = {};

  Plan with(const Change& change) const;
  bool changes_part(std::string_view part) const;
  // With the releases that are yet to be installed.
  World in(World world) const;
};

// One finding of a plan, and the configuration that it is about.
struct Fault {
  const World& world;
  const Plan& plan;
  const Finding& finding;
  const std::vector<FactSet>& configurations;
  FactSet facts;

  // Whether the finding rests on a fact whose name begins with one of these.
  bool rests_on(std::initializer_list<std::string_view> groups) const;
};

}  // namespace syclcheck

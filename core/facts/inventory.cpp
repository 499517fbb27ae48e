#include "core/facts/inventory.hpp"

#include <array>

namespace syclcheck {

std::string_view name(Outcome outcome) {
  return std::to_array<std::string_view>({"found", "absent", "failed", "timed-out"}).at(static_cast<size_t>(outcome));
}

void run_elsewhere(const Inventory& target, Inventory& inventory) {
  inventory.runtime = target.runtime;
  for (const Fact fact : {Fact::system_kernel, Fact::system_wsl, Fact::system_container}) {
    inventory.system.erase(fact);
    inventory.system.copy(fact, target.system, fact);
  }
}

const FactSet* find_entry(const std::vector<FactSet>& entries, Fact path, Fact aliases, std::string_view place) {
  if (place.empty()) return nullptr;
  const auto found = std::ranges::find_if(entries, [&](const FactSet& entry) {
    const FactValue* names = entry.find(aliases);
    return entry.text(path) == place || (names != nullptr && has(std::get<Strings>(names->value), place));
  });
  return found == entries.end() ? nullptr : &*found;
}

std::vector<const FactSet*> distinct_compilers(const Inventory& inventory) {
  std::vector<const FactSet*> compilers;
  Strings seen;
  for (const auto& compiler : inventory.compilers) {
    const Fact place = compiler.is(Fact::compiler_wrapped) ? Fact::compiler_path : Fact::compiler_installed_dir;
    const std::string identity = compiler_label(compiler) + compiler.text(place) + compiler.text(Fact::gcc_path);
    if (!compiler.knows(Fact::compiler_family) || has(seen, identity)) continue;
    seen.push_back(identity);
    compilers.push_back(&compiler);
  }
  return compilers;
}

std::string compiler_label(const FactSet& compiler) {
  const std::string family = compiler.text(Fact::compiler_family);
  if (family.empty()) return compiler.text(Fact::compiler_program);
  static const std::map<std::string, std::string> k_titles = {
      {"dpcpp", "DPC++"}, {"acpp", "AdaptiveCpp"}, {"gcc", "GCC"}};
  std::string title = k_titles.contains(family) ? k_titles.at(family) : family;
  if (compiler.version(Fact::compiler_version).is_exact()) return title + " " + compiler.text(Fact::compiler_version);
  if (compiler.version(Fact::compiler_date).is_exact()) return title + " of " + compiler.text(Fact::compiler_date);
  if (compiler.version(Fact::compiler_llvm).is_exact()) {
    return title + " (LLVM " + compiler.text(Fact::compiler_llvm) + ")";
  }
  return title;
}

}  // namespace syclcheck

#include "core/probe/toolkits.hpp"

#include <utility>

#include "core/probe/cuda.hpp"
#include "core/probe/gcc.hpp"
#include "core/probe/rocm.hpp"
#include "core/probe/survey.hpp"
#include "core/util/parallel.hpp"

namespace syclcheck {
namespace {

using Describe = FactSet (*)(Machine&, const std::string&);

// One of the inventory's lists, and how its entries are made and named.
struct Shelf {
  std::vector<FactSet>& entries;
  Fact path;
  Fact aliases;
  Describe describe;

  FactSet* find(const std::string& place) const {
    const FactSet* found = find_entry(entries, path, aliases, place);
    return found != nullptr ? &entries[static_cast<size_t>(found - entries.data())] : nullptr;
  }

  void add(Machine& machine, const Strings& places) const {
    for (const auto& place : places) {
      if (find(place) != nullptr) continue;
      FactSet* same = find(machine.real_path(place));
      if (same == nullptr) {
        FactSet entry = describe(machine, place);
        same = find(entry.text(path));
        if (same == nullptr && !entry.empty()) entries.push_back(std::move(entry));
      }
      if (same != nullptr) {
        Strings names = same->list(aliases);
        names.push_back(place);
        same->set(aliases, names, same->origin(aliases));
      }
    }
  }
};

Shelf cuda_shelf(Inventory& inventory) { return {inventory.cuda, Fact::cuda_path, Fact::cuda_aliases, describe_cuda}; }

ProbeRecord search_record(const char* subject, const Strings& roots) {
  if (roots.empty()) return {subject, Outcome::absent, "the usual places", ""};
  return {subject, Outcome::found, join(roots, ", "), ""};
}

}  // namespace

void Toolkits::find_cuda(const Strings& prefixes, const Strings& named, bool examine_all) {
  const Shelf shelf = cuda_shelf(m_inventory);
  if (!std::exchange(m_searched_cuda, true)) {
    const Strings roots = find_cuda_roots(m_machine, prefixes);
    shelf.add(m_machine, roots);
    m_inventory.probes.push_back(search_record("cuda", roots));
    const std::string on_path = cuda_root_on_path(m_machine, m_machine.environment());
    if (FactSet* toolkit = shelf.find(on_path)) toolkit->set(Fact::cuda_on_path, true, "PATH");
    // Where clang looks when the command names no toolkit, in its order.
    for (const auto& root :
         {on_path, m_machine.system_path("/usr/local/cuda"), m_machine.system_path("/usr/lib/cuda")}) {
      FactSet* toolkit = shelf.find(root);
      if (toolkit == nullptr || !toolkit->is(Fact::cuda_usable)) continue;
      toolkit->set(Fact::cuda_is_default, true, root == on_path ? "the first ptxas on PATH" : root);
      if (named.empty()) examine({root});
      break;
    }
    if (examine_all) examine(roots);
  }
  shelf.add(m_machine, named);
  examine(named);
}

void Toolkits::examine(const Strings& roots) {
  std::vector<FactSet*> toolkits;
  for (const auto& root : roots) {
    FactSet* toolkit = cuda_shelf(m_inventory).find(root);
    if (toolkit->is(Fact::cuda_present) && m_examined.insert(toolkit->text(Fact::cuda_path)).second) {
      toolkits.push_back(toolkit);
    }
  }
  std::vector<std::vector<ProbeRecord>> records(toolkits.size());
  parallel_for(toolkits.size(), [&](size_t i) { examine_cuda(m_machine, *toolkits[i], records[i]); });
  for (const auto& some : records) m_inventory.probes.insert(m_inventory.probes.end(), some.begin(), some.end());
}

void Toolkits::find_rocm(const Strings& prefixes, const Strings& named) {
  const Shelf shelf{m_inventory.rocm, Fact::rocm_path, Fact::rocm_aliases, describe_rocm};
  if (!std::exchange(m_searched_rocm, true)) {
    const Strings roots = find_rocm_roots(m_machine, prefixes);
    shelf.add(m_machine, roots);
    m_inventory.probes.push_back(search_record("rocm", roots));
  }
  shelf.add(m_machine, named);
}

void Toolkits::find_gcc(const Strings& prefixes) {
  const Strings folders = find_gcc_folders(m_machine, prefixes, m_inventory.system.text(Fact::system_cpu));
  Shelf{m_inventory.gcc, Fact::gcc_path, Fact::gcc_aliases, describe_gcc}.add(m_machine, folders);
}

bool Toolkits::add_neighbours(bool examine_all) {
  Strings prefixes;
  for (const auto& compiler : m_inventory.compilers) {
    for (const auto& prefix : sibling_environments(m_machine, compiler.text(Fact::compiler_path)))
      add_once(prefixes, prefix);
  }
  if (prefixes.empty()) return false;
  const size_t before = m_inventory.cuda.size() + m_inventory.gcc.size();
  find_gcc(prefixes);
  if (std::ranges::find(m_inventory.probes, "cuda", &ProbeRecord::subject) != m_inventory.probes.end()) {
    const Strings roots = find_cuda_roots(m_machine, prefixes);
    cuda_shelf(m_inventory).add(m_machine, roots);
    if (examine_all) examine(roots);
  }
  return m_inventory.cuda.size() + m_inventory.gcc.size() > before;
}

void Toolkits::follow_ptxas(FactSet& dry_run) {
  if (!dry_run.knows(Fact::ptxas_path)) return;
  const std::string path = m_machine.real_path(dry_run.text(Fact::ptxas_path));
  const FactSet* toolkit = syclcheck::find_cuda(m_inventory, dry_run.text(Fact::dry_run_cuda_path));
  if (toolkit != nullptr && m_machine.real_path(toolkit->text(Fact::ptxas_path)) == path) {
    dry_run.erase_group("ptxas.");
  } else if (!path.empty()) {
    dry_run.override_with(ask_ptxas(m_machine, path, m_inventory.probes));
  }
}

}  // namespace syclcheck

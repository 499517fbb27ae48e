#pragma once

#include <set>

#include "core/probe/machine.hpp"

namespace syclcheck {

// Fills an inventory's lists of toolkits and GCC installations, each once however many paths lead to it. A later call
// adds only what is new.
class Toolkits {
 public:
  Toolkits(Machine& machine, Inventory& inventory) : m_machine(machine), m_inventory(inventory) {}

  // `named` are the roots that commands point at: each gets an entry even if nothing is there. Their programs are asked
  // too, as are those of the default toolkit where none is named, and with `examine_all` everyone's.
  void find_cuda(const Strings& prefixes, const Strings& named, bool examine_all);
  void find_rocm(const Strings& prefixes, const Strings& named);
  void find_gcc(const Strings& prefixes);
  // Adds the GCCs of the conda environments beside the compilers' and, if CUDA was searched for, their toolkits. True
  // if any is new.
  bool add_neighbours(bool examine_all);

  // Adds to a dry run's facts those of the ptxas that it chose, which need not be its toolkit's own.
  void follow_ptxas(FactSet& dry_run);

 private:
  void examine(const Strings& roots);

  Machine& m_machine;
  Inventory& m_inventory;
  bool m_searched_cuda = false;
  bool m_searched_rocm = false;
  std::set<std::string> m_examined;
};

}  // namespace syclcheck

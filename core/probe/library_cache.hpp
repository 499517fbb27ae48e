#pragma once

#include "core/probe/machine.hpp"

namespace syclcheck {

// /etc/ld.so.cache, which ldconfig writes.
class LibraryCache {
 public:
  explicit LibraryCache(Machine& machine);

  // For every processor, in the cache's order.
  Strings paths_of(std::string_view soname) const;

 private:
  std::string m_bytes;
};

}  // namespace syclcheck

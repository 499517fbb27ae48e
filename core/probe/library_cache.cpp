#include "core/probe/library_cache.hpp"

#include "core/probe/elf/elf_file.hpp"

namespace syclcheck {
namespace {

constexpr std::string_view k_magic = "glibc-ld.so.cache1.1";
constexpr size_t k_header_size = 48;
constexpr size_t k_entry_size = 24;  // Flags, name, path, 4 unused bytes, hardware capabilities.

}  // namespace

// Before glibc 2.32 an older table stands in front, and offsets still count from this header.
LibraryCache::LibraryCache(Machine& machine)
    : m_bytes(machine.read("/etc/ld.so.cache", size_t{16} << 20).value_or("")) {
  m_bytes.erase(0, m_bytes.find(k_magic));
}

Strings LibraryCache::paths_of(std::string_view soname) const {
  const auto text = [&](size_t field) -> std::string_view {
    const size_t offset = number_at<std::uint32_t>(m_bytes, field);
    return offset < m_bytes.size() ? m_bytes.c_str() + offset : "";
  };
  const size_t end =
      std::min(m_bytes.size(), k_header_size + k_entry_size * number_at<std::uint32_t>(m_bytes, k_magic.size()));
  Strings paths;
  for (size_t entry = k_header_size; entry < end; entry += k_entry_size) {
    // A build for a newer processor stands beside a plain one with the same symbols.
    if (text(entry + 4) == soname && number_at<std::uint64_t>(m_bytes, entry + 16) == 0)
      paths.emplace_back(text(entry + 8));
  }
  return paths;
}

}  // namespace syclcheck

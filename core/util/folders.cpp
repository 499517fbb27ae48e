#include "core/util/folders.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <system_error>

namespace syclcheck {

std::string data_folder(const Environment& environment, const char* own_variable, const std::string& name) {
  if (std::string named = variable(environment, own_variable); !named.empty()) return named;
  if (const std::string data = variable(environment, "XDG_DATA_HOME"); data.starts_with('/'))
    return data + "/syclcheck/" + name;
  const std::string home = variable(environment, "HOME");
  return home.starts_with('/') ? home + "/.local/share/syclcheck/" + name : std::string();
}

std::string lack_of_room(const std::string& folder, std::string_view output) {
  constexpr fsfilcnt_t k_fewest_files = 16;
  constexpr fsblkcnt_t k_fewest_bytes = 1 << 16;
  const auto text = [](int error) { return std::generic_category().message(error); };
  // A program removes its files as it fails, so there may be room again.
  for (const int error : {ENOSPC, EDQUOT}) {
    if (contains(output, text(error))) return text(error);
  }
  struct statvfs disk {};
  if (access(folder.c_str(), W_OK) != 0 || statvfs(folder.c_str(), &disk) != 0) return text(errno);
  // A file system without a limit gives zero as the total.
  const bool is_full = (disk.f_files != 0 && disk.f_favail < k_fewest_files) ||
                       (disk.f_blocks != 0 && disk.f_bavail * disk.f_frsize < k_fewest_bytes);
  return is_full ? text(ENOSPC) : "";
}

}  // namespace syclcheck

#include "core/probe/driver_child.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/probe/dependencies.hpp"
#include "core/util/file_descriptor.hpp"

namespace syclcheck {
namespace {

// Libraries print to the same stream, so each line starts on one of its own.
void report_line(std::string_view line, const std::string& text) {
  write_all(STDOUT_FILENO, "\n" + std::string(line) + text + "\n");
}

int report_library(dl_phdr_info* library, size_t /*size*/, void* /*data*/) {
  if (library->dlpi_name[0] == '/') report_line(k_library_line, library->dlpi_name);
  return 0;
}

}  // namespace

VendorLibrary::VendorLibrary(const char* soname) : m_handle(dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {}

void* VendorLibrary::symbol(const char* name) const { return m_handle != nullptr ? dlsym(m_handle, name) : nullptr; }

std::string VendorLibrary::path() const {
  link_map* map = nullptr;
  if (m_handle == nullptr || dlinfo(m_handle, RTLD_DI_LINKMAP, &map) != 0) return {};
  return observe(Aspect::real_path, map->l_name);
}

void report_facts(std::string_view line, const FactSet& facts) { report_line(line, dump_json(to_json(facts), -1)); }

void run_if_driver_child(int argc, char** argv) {
  if (argc != 4 || argv[1] != k_driver_child_flag) return;
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // A driver that hangs would outlive a parent that is killed.
  prctl(PR_SET_PDEATHSIG, static_cast<unsigned long>(SIGKILL));
  const std::string_view request = argv[2];
  if (request == "level-zero") {
    query_level_zero(argv[3]);
  } else if (request == "opencl") {
    query_opencl_loader(argv[3]);
  } else if (request == "opencl-drivers") {
    query_opencl_drivers(split(argv[3], "\n"));
  } else {
    query_nvidia(request == "nvidia-initialize");
  }
  dl_iterate_phdr(report_library, nullptr);
  _exit(0);  // Drivers' exit handlers are slow, and some crash.
}

}  // namespace syclcheck

#pragma once

#include "core/probe/loader.hpp"

namespace syclcheck {

// The oneAPI release whose compiler built this file; empty if none did.
std::string oneapi_release(const ElfFile& file);

// The facts runtime.* of a libsycl that `process` has loaded: which of its adapters would load, and why the others not.
FactSet describe_sycl_runtime(const Loader& process, const Loader::Handle& libsycl);

// The library of that name which the runtime's adapter for `backend` would get; null if there is none.
std::shared_ptr<const ElfFile> library_of_adapter(const Loader& process, const Loader::Handle& libsycl,
                                                  const std::string& backend, const std::string& name);

// Those on the library path, one for each major version.
std::vector<FactSet> find_sycl_runtimes(const Loader& process);

}  // namespace syclcheck

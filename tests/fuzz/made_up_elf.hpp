#pragma once

#include <cstdint>

#include "core/util/strings.hpp"

// Small containers of device code, and programs that hold them.
namespace syclcheck::fuzz {

std::string fat_binary();
std::string offload_bundle();
std::string intel_archive();
std::string compressed(const std::string& plain);

// A program with symbols and their versions, a fat binary, an offload bundle, and one SYCL image for `target`. Its
// sections' addresses begin at `base`.
std::string made_up_program(const std::string& target, const std::string& image, std::uint64_t base = 0x1000);

}  // namespace syclcheck::fuzz

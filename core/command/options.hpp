#pragma once

#include <cstdint>

#include "core/command/command.hpp"

namespace syclcheck {

// Whose spelling of flags. clang, DPC++, icpx, hipcc and AdaptiveCpp all extend GCC's.
enum class Dialect : std::uint8_t { gnu, nvcc };

// One `-Xsycl-target-backend[=target] options`.
struct BackendOptions {
  std::string target;  // Empty where none was named.
  std::string options;
};

// One nvcc `-gencode`, or its `-arch` with `-code`.
struct CodeRequest {
  std::string arch;
  Strings codes;
};

// What a command's flags say, last flag winning. An empty field was not given: defaults depend on the compiler.
struct Options {
  bool compile_only = false;
  std::string language;  // "c++", "cuda" or "hip", from -x or the sources' names; empty without sources.
  Strings sources;
  Strings objects;  // Objects and archives, as absolute paths.
  std::string output;

  std::optional<bool> sycl;
  std::optional<Strings> sycl_targets;
  std::vector<BackendOptions> backend_options;
  Strings offload_archs;
  std::optional<bool> include_ptx;
  std::optional<std::string> acpp_targets;
  std::vector<CodeRequest> code_requests;

  // These four are the device code's: -Xarch_device and the like count.
  std::string optimization;  // "0" to "3".
  std::string ptxas_optimization;
  std::optional<bool> debug;
  std::optional<bool> fast_math;
  bool fast_by_level = false;  // Fast math is on only through -Ofast.
  std::string standard;        // As written: "gnu++17".
  std::string stdlib;

  std::string cuda_path;
  std::string rocm_path;
  std::string gcc_path;  // --gcc-install-dir.
  std::string host_compiler;

  // Known flags without a field of their own. Of a pair such as -frtti and -fno-rtti only the last stays.
  Strings switches;
  // The known flags, in order, with absolute paths. None makes a compiler's dry run load or start anything else.
  Strings harmless;
};

// Flags that are not known are passed over.
Options parse_options(Dialect dialect, const Strings& arguments, const std::string& directory);

// Whether the argument after this flag is the name of something that the command writes.
inline bool names_output(std::string_view flag) { return one_of(flag, {"-o", "-MF", "-MT"}); }

// The family that a program's name suggests; empty if none. Only a hint: probing tells compilers apart by behaviour.
std::string guess_family(std::string_view program);

inline Dialect dialect_of(std::string_view family) { return family == "nvcc" ? Dialect::nvcc : Dialect::gnu; }

// The arguments as the compiler sees them: with those from its configuration files and from variables.
Strings effective_arguments(const Command& command, std::string_view family, const Strings& configured,
                            const Environment& environment);

// Equal for two commands exactly when a compiler's dry run would say the same of both.
std::string dry_run_key(const Command& command, const Options& options);
// The same, for the flags as a compiler of this family reads them.
std::string dry_run_key(const Command& command, std::string_view family, const Environment& environment);

}  // namespace syclcheck

// Flags as GCC, clang, DPC++, icpx, hipcc and AdaptiveCpp read them.
#include <array>

#include "core/command/flag_reader.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

struct Switch {
  std::string_view flag;
  std::string_view opposite;
};

// Switches that a dry run may see. Each is recorded under its first spelling.
constexpr auto k_switches = std::to_array<Switch>({
    {"-m32", "-m64"},
    {"-ffreestanding", "-fhosted"},
    {"-fno-rtti", "-frtti"},
    {"-fno-sycl-rdc", "-fsycl-rdc"},
    {"-fgpu-rdc", "-fno-gpu-rdc"},
    {"-fno-sycl-unnamed-lambda", "-fsycl-unnamed-lambda"},
    {"--offload-new-driver", "--no-offload-new-driver"},
    {"-static-libstdc++", ""},
    {"-fintelfpga", ""},
    {"-fno-sycl-libspirv", ""},
    {"--no-cuda-version-check", ""},
    {"--cuda-path-ignore-env", ""},
    {"--cuda-host-only", ""},
    {"-nogpulib", ""},
    {"-nogpuinc", ""},
    {"-nostdinc++", ""},
});

// Switches that only rules read. Each is recorded as it is written, and drops its opposite.
constexpr auto k_rule_switches = std::to_array<Switch>({
    {"-fno-sycl-early-optimizations", "-fsycl-early-optimizations"},
    {"-fno-sycl-id-queries-fit-in-int", "-fsycl-id-queries-fit-in-int"},
    {"-fno-sycl-instrument-device-code", "-fsycl-instrument-device-code"},
    {"-fno-exceptions", "-fexceptions"},
    {"-fgpu-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero"},
    {"-fcuda-short-ptr", "-fno-cuda-short-ptr"},
    {"-foffload-lto", "-fno-offload-lto"},
    {"-flto", "-fno-lto"},
    {"-fstack-protector-all", "-fno-stack-protector"},
    {"-fiopenmp", "-fno-iopenmp"},
    {"-qopenmp", "-qno-openmp"},
    {"-mwavefrontsize64", "-mno-wavefrontsize64"},
    {"-munsafe-fp-atomics", "-mno-unsafe-fp-atomics"},
    {"--offload-compress", "--no-offload-compress"},
    {"-fsycl-fp64-conv-emu", ""},
    {"-fsycl-embed-ir", ""},
    {"-fpreview-breaking-changes", ""},
    {"--acpp-stdpar", ""},
    {"--coverage", ""},
    {"-fprofile-instr-generate", ""},
    {"-fsycl-fp32-prec-sqrt", ""},
    {"-fhonor-nans", "-fno-honor-nans"},
    {"-fstack-protector-strong", ""},
    {"-pg", ""},
});

bool read_rule_switch(FlagReader& reader) {
  const auto word = reader.word();
  const auto* pair = std::ranges::find_if(k_rule_switches,
                                          [&](const Switch& one) { return word == one.flag || word == one.opposite; });
  if (pair != k_rule_switches.end()) {
    reader.set_switch(word, word == pair->flag ? pair->opposite : pair->flag);
    return true;
  }
  const auto name = word.substr(0, word.find('=') + 1);
  if (!one_of(name, {"-fsycl-device-code-split=", "-fsycl-range-rounding=", "-fsanitize=", "-march=", "-fopenmp=",
                     "-fopenmp-targets=", "-fcf-protection=", "-fsycl-default-sub-group-size="}))
    return false;
  constexpr size_t k_most_switches = 200;
  Strings& switches = reader.options().switches;
  if (name != "-fsanitize=") std::erase_if(switches, [&](const auto& earlier) { return earlier.starts_with(name); });
  reader.set_switch(name);
  for (const auto& value : split(word.substr(name.size()), ",")) {
    if (switches.size() < k_most_switches) reader.set_switch(std::string(name) + value);
  }
  return true;
}

// Switches that rules read, but that a dry run need not see.
bool read_quiet_switch(FlagReader& reader) {
  const auto word = reader.word();
  if (one_of(word, {"-Werror", "-Werror=unknown-cuda-version"})) {
    reader.set_switch("-Werror");
  } else if (word == "-Wno-error") {
    std::erase(reader.options().switches, "-Werror");
  } else if (one_of(word, {"-w", "-Wno-unknown-cuda-version", "-Wno-error=unknown-cuda-version"})) {
    reader.set_switch("-Wno-unknown-cuda-version");
  } else if (one_of(word, {"-shared", "-static", "-fopenmp", "-E", "-fsyntax-only", "-fsycl-link"})) {
    reader.set_switch(word);
  } else if (word.starts_with("-lsycl") || contains(word, "libsycl.so")) {
    reader.set_switch("-lsycl");
  } else if (word.starts_with("-fsycl-host-compiler=")) {
    reader.set_switch("-fsycl-host-compiler");
  } else {
    return false;
  }
  if (one_of(word, {"-E", "-fsyntax-only"})) reader.options().compile_only = true;
  return true;
}

bool read_switch(FlagReader& reader) {
  std::string_view word = reader.word();
  if (one_of(word, {"-nocudalib", "--no-offloadlib"})) word = "-nogpulib";
  if (one_of(word, {"-nocudainc", "--no-offload-inc"})) word = "-nogpuinc";
  if (word == "--offload-host-only") word = "--cuda-host-only";
  for (const auto& [flag, opposite] : k_switches) {
    if (word != flag && word != opposite) continue;
    reader.set_switch(word, word == flag ? opposite : flag);
    return reader.keep();
  }
  return false;
}

// Optimisation, debug information and floating point: the flags that -Xarch_device can also carry.
bool read_code_flag(std::string_view word, Options& options) {
  if (std::string_view level = word; consume(level, "-O") && !optimization_level(level).empty()) {
    options.optimization = optimization_level(level);
    // A later level undoes the fast math of -Ofast, but not that of -ffast-math.
    if (options.fast_by_level) options.fast_math.reset();
    options.fast_by_level = level == "fast" && options.fast_math != true;
    if (options.fast_by_level) options.fast_math = true;
  } else if (one_of(word, {"-g", "-g2", "-g3", "-ggdb", "-ggdb2", "-ggdb3"}) || word.starts_with("-gdwarf")) {
    options.debug = true;
  } else if (one_of(word, {"-g0", "-g1", "-ggdb0", "-gline-tables-only", "-gline-directives-only"})) {
    options.debug = false;
  } else if (one_of(word, {"-ffast-math", "-fno-fast-math"})) {
    options.fast_math = word == "-ffast-math";
    std::erase(options.switches, "-ffast-math");
    if (*options.fast_math) options.switches.emplace_back(word);
    options.fast_by_level = false;
  } else if (consume(word, "-fp-model=") || consume(word, "-ffp-model=")) {
    options.fast_math = word.starts_with("fast") || word == "aggressive";
    std::erase(options.switches, "-ffast-math");
    options.fast_by_level = false;
  } else {
    return false;
  }
  return true;
}

bool read_code_generation(FlagReader& reader) {
  Options& options = reader.options();
  if (read_code_flag(reader.word(), options)) return reader.keep();
  if (const auto model = reader.separate({"-fp-model"})) {
    return read_code_flag("-fp-model=" + *model, options) && reader.keep();
  }
  if (reader.word() == "-Xarch_device" || reader.word().starts_with("-Xsycl-target-frontend")) {
    for (const auto& flag : split_words(reader.take_value())) read_code_flag(flag, options);
    return true;
  }
  if (const auto flag = reader.separate({"-Xcuda-ptxas"})) {
    if (flag->starts_with("-O")) options.ptxas_optimization = optimization_level(flag->substr(2));
    return true;
  }
  if (const auto standard = reader.either({"-std", "--std"})) {
    options.standard = *standard;
  } else if (const auto library = reader.either({"-stdlib", "--stdlib"})) {
    options.stdlib = *library;
  } else if (!reader.joined({"-mcode-object-version", "--cuda-feature", "-sycl-std", "--target"}) &&
             !reader.separate({"-target"})) {
    return false;
  }
  if (reader.word().starts_with("-mcode-object-version=")) {
    std::erase_if(options.switches, [](const auto& earlier) { return earlier.starts_with("-mcode-object-version="); });
    reader.set_switch("-mcode-object-version");
    reader.set_switch(reader.word());
  }
  return reader.keep();
}

bool read_sycl(FlagReader& reader) {
  Options& options = reader.options();
  const auto word = reader.word();
  if (one_of(word, {"-fsycl", "-fno-sycl"})) {
    options.sycl = word == "-fsycl";
  } else if (word == "-fsycl-device-only") {
    options.sycl = true;
    options.compile_only = true;
    options.harmless.emplace_back("-fsycl");
    return true;
  } else if (const auto targets = reader.joined({"-fsycl-targets"})) {
    options.sycl_targets = split(*targets, ",");
  } else if (word == "-Xsycl-target-backend" || word.starts_with("-Xsycl-target-backend=")) {
    options.backend_options.push_back({reader.joined({"-Xsycl-target-backend"}).value_or(""), reader.take_value()});
  } else if (word == "-Xs") {
    options.backend_options.push_back({"-Xs", reader.take_value()});
  } else if (word.starts_with("-fsycl-device-code-split=")) {
    read_rule_switch(reader);
  } else {
    return false;
  }
  return reader.keep();
}

bool read_offload(FlagReader& reader) {
  Options& options = reader.options();
  if (const auto added = reader.joined({"--offload-arch", "--cuda-gpu-arch", "--amdgpu-target"})) {
    for (const auto& arch : split(*added, ",")) add_once(options.offload_archs, arch);
  } else if (const auto removed = reader.joined({"--no-offload-arch", "--no-cuda-gpu-arch"})) {
    std::erase_if(options.offload_archs, [&](const auto& arch) { return *removed == "all" || arch == *removed; });
  } else if (reader.joined({"--cuda-include-ptx", "--no-cuda-include-ptx"})) {
    options.include_ptx = reader.word().starts_with("--cuda-");
  } else {
    return false;
  }
  return reader.keep();
}

bool read_path(FlagReader& reader) {
  Options& options = reader.options();
  if (const auto cuda = reader.joined({"--cuda-path", "--acpp-cuda-path", "--hipsycl-cuda-path"})) {
    options.cuda_path = reader.keep_path(*cuda);
  } else if (const auto rocm = reader.joined({"--rocm-path", "--acpp-rocm-path", "--hipsycl-rocm-path"})) {
    options.rocm_path = reader.keep_path(*rocm);
  } else if (const auto gcc = reader.joined({"--gcc-install-dir"})) {
    options.gcc_path = reader.keep_path(*gcc);
  } else if (const auto root = reader.either({"--gcc-toolchain", "--sysroot"})) {
    reader.set_switch(reader.word().substr(0, reader.word().find('=')));
    reader.keep_path(*root);
  } else if (const auto other = reader.joined({"--rocm-device-lib-path", "--hip-device-lib-path", "--hip-path",
                                               "--ptxas-path", "-fsycl-libspirv-path"})) {
    reader.set_switch(reader.word().substr(0, reader.word().find('=')));
    reader.keep_path(*other);
  } else {
    return false;
  }
  return true;
}

bool read_adaptivecpp(FlagReader& reader) {
  const auto targets = reader.joined({"--acpp-targets", "--hipsycl-targets", "--opensycl-targets"});
  if (!targets) return false;
  reader.options().acpp_targets = *targets;
  return reader.keep();
}

bool read_mode(FlagReader& reader) {
  const auto word = reader.word();
  if (one_of(word, {"-c", "-S", "-M", "-MM"})) {
    reader.options().compile_only = true;
  } else if (const auto output = reader.separate({"-o"})) {
    reader.options().output = *output;
  } else if (word.starts_with("-x") && (word.size() == 2 || one_of(word.substr(2), {"c++", "cuda", "hip", "none"}))) {
    reader.set_language(word.size() == 2 ? reader.take_value() : word.substr(2));
  } else {
    return false;
  }
  return true;
}

// Flags whose value is the next argument, which must not be taken for a flag or a file.
bool takes_value(std::string_view word) {
  return word.starts_with("-X") || one_of(word, {"-I",
                                                 "-L",
                                                 "-U",
                                                 "-l",
                                                 "-B",
                                                 "-T",
                                                 "-u",
                                                 "-z",
                                                 "-MF",
                                                 "-MT",
                                                 "-MQ",
                                                 "-MJ",
                                                 "-include",
                                                 "-include-pch",
                                                 "-imacros",
                                                 "-isystem",
                                                 "-iquote",
                                                 "-idirafter",
                                                 "-isysroot",
                                                 "-mllvm",
                                                 "--param",
                                                 "--config",
                                                 "-rpath",
                                                 "-dependency-file",
                                                 "--serialize-diagnostics"});
}

}  // namespace

void read_gnu_flags(FlagReader& reader) {
  while (reader.advance()) {
    const auto word = reader.word();
    // With its own include folder for the C++ library, the command does not depend on the one the compiler finds.
    if (word.starts_with('-') && contains(word, "/c++/")) reader.set_switch("-nostdinc++");
    if (word.empty() || reader.is_search_path() || reader.read_define() || read_quiet_switch(reader)) continue;
    if (!word.starts_with('-') || word == "-") {
      reader.read_input();
    } else if (!read_mode(reader) && !read_sycl(reader) && !read_code_generation(reader) && !read_switch(reader) &&
               !read_offload(reader) && !read_path(reader) && !read_adaptivecpp(reader) && !read_rule_switch(reader) &&
               takes_value(word)) {
      if (contains(reader.take_value(), "/c++/") && !names_output(word)) reader.set_switch("-nostdinc++");
    }
  }
}

}  // namespace syclcheck

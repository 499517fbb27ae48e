// An ELF file, or a bare container of device code. The libraries that it needs are not looked for.
#include "core/answer/judge.hpp"
#include "core/probe/elf/containers.hpp"
#include "core/probe/object_file.hpp"
#include "core/probe/program_file.hpp"
#include "tests/fuzz/made_up_elf.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

Program read_elf(std::string_view input) {
  const MemoryFile memory(input);
  Machine machine({});
  read_object_images(machine, {memory.path()});
  const ElfFile file(memory.path());
  for (const auto& section : file.sections())
    require(file.read(section.offset, section.size).size() == section.size, "a section lies within its file");
  Program program;
  file.for_each_symbol(
      [&](const ElfFile::Symbol& symbol) { program.libraries.emplace_back(symbol.name, symbol.version); });
  program.code = read_device_code(file);
  read_compilers(file, program);
  program.facts.set(Fact::program_cpu, file.processor(), "");
  return program;
}

Program read_containers(std::string_view input) {
  const Bytes bytes{
      [&](std::uint64_t at, size_t size) { return std::string(input.substr(std::min(at, input.size()), size)); },
      input.size()};
  Program program{{}, read_intel_gpus(bytes), read_fat_binaries(bytes)};
  for (const auto& code : read_offload_bundles(bytes)) add_device_code(program.code, code);
  if (program.code.empty() && program.compilers.empty()) throw InputError("it holds no device code");
  return program;
}

}  // namespace

void try_image(std::string_view input) {
  const Program program = input.starts_with("\177ELF") ? read_elf(input) : read_containers(input);
  // Most inputs differ in nothing that a verdict shows, and judging takes a hundred times as long as reading.
  std::string shown = join(program.compilers, " ");
  for (const auto& code : program.code) shown += code.kind + code.format + code.arch + code.version;
  static std::set<size_t> judged;
  const size_t hash = std::hash<std::string>()(shown);
  if (!judged.insert(hash).second) return;
  const Verdict verdict = judge_program({built_in_knowledge(), sample_machine()}, program);
  require_rendering(verdict, sample_machine(), hash);
}

Strings image_seeds() {
  const std::string spirv("\x03\x02\x23\x07\0\x04\x01\0", 8);
  return {fat_binary(),
          offload_bundle(),
          std::string("CCOB\1\0\1\0", 8) + std::string(12, '\0') + compressed(offload_bundle()),
          intel_archive(),
          made_up_program("spir64", spirv),
          made_up_program("spir64_gen", intel_archive()),
          made_up_program("nvptx64", compressed(fat_binary())),
          made_up_program("amdgcn", offload_bundle())};
}

}  // namespace syclcheck::fuzz

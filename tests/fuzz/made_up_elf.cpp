#include "tests/fuzz/made_up_elf.hpp"

#include <elf.h>
#include <zstd.h>

namespace syclcheck::fuzz {
namespace {

using Word = std::uint64_t;

template <typename... Parts>
std::string packed(const Parts&... parts) {
  return (std::string(reinterpret_cast<const char*>(&parts), sizeof parts) + ...);
}

std::string words(std::initializer_list<Word> values) {
  std::string bytes;
  for (const Word value : values) bytes += packed(value);
  return bytes;
}

// Appends `text` with its NUL, and returns where it begins.
Elf64_Word add_text(std::string& bytes, const std::string& text) {
  const auto start = static_cast<Elf64_Word>(bytes.size());
  bytes += text + '\0';
  bytes.resize((bytes.size() + 7) / 8 * 8);
  return start;
}

// The image and all that its descriptor points at, and then the descriptor.
std::string sycl_data(const std::string& target, const std::string& image, Word address) {
  std::string data;
  const auto add = [&](const std::string& text) { return address + add_text(data, text); };
  add(image);
  const Word property = add(words({add("aspects"), add(words({64, 5 | Word{6} << 32})), 2, 16}));
  const Word set = add(words({add("SYCL/device requirements"), property, property + 32}));
  constexpr Word k_version_3_of_sycl = 0x040003;
  add(words(
      {k_version_3_of_sycl, add(target), add("-device pvc"), 0, address, address + image.size(), 1, 2, set, set + 24}));
  return data;
}

// Section 1 is the only table of strings.
class ElfWriter {
 public:
  Elf64_Word name(const std::string& text) { return add_text(m_names, text); }

  void add(const std::string& section, Elf64_Word type, const std::string& content, Word address = 0) {
    const Word offset = add_text(m_bytes, content);
    m_sections.push_back({name(section), type, 0, address, offset, content.size(), 1});
  }

  std::string finish() {
    const std::string interpreter = "/lib64/ld-linux-x86-64.so.2";
    const Elf64_Phdr segment{PT_INTERP, 0, add_text(m_bytes, interpreter), 0, 0, interpreter.size()};
    m_sections[1] = {0, SHT_STRTAB, 0, 0, add_text(m_bytes, m_names), m_names.size()};
    Elf64_Ehdr header{{ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT}, ET_DYN, EM_X86_64, EV_CURRENT};
    header.e_phoff = header.e_ehsize = sizeof header;
    header.e_phentsize = sizeof segment;
    header.e_phnum = header.e_shstrndx = 1;
    header.e_shoff = m_bytes.size();
    header.e_shentsize = sizeof(Elf64_Shdr);
    header.e_shnum = static_cast<Elf64_Half>(m_sections.size());
    for (const auto& section : m_sections) m_bytes += packed(section);
    return m_bytes.replace(0, k_headers, packed(header, segment));
  }

 private:
  static constexpr size_t k_headers = sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr);

  std::string m_bytes = std::string(k_headers, '\0');
  std::string m_names = std::string(8, '\0');
  std::vector<Elf64_Shdr> m_sections = std::vector<Elf64_Shdr>(2);
};

}  // namespace

std::string fat_binary() {
  const auto entry = [](Word kind, const std::string& code) {
    return words({kind | Word{48} << 32, code.size(), 0, 0x80004 | Word{90} << 32, 0, 0}) + code;
  };
  const std::string entries = entry(2, "\177ELF" + std::string(16, '\0') + packed(124U)) + entry(1, ".target ");
  return words({0x100001ba55ed50, entries.size()}) + entries;
}

std::string offload_bundle() {
  const std::string id = "hipv4-amdgcn-amd-amdhsa--gfx90a";
  return "__CLANG_OFFLOAD_BUNDLE__" + words({1, 0, 0, id.size()}) + id;
}

std::string intel_archive() { return "!<arch>\n64.12.55.8/" + std::string(37, ' ') + "4         `\ncode"; }

std::string compressed(const std::string& plain) {
  std::string bytes(ZSTD_compressBound(plain.size()), '\0');
  bytes.resize(ZSTD_compress(bytes.data(), bytes.size(), plain.data(), plain.size(), 1));
  return bytes;
}

std::string made_up_program(const std::string& target, const std::string& image, Word base) {
  ElfWriter elf;
  const std::string data = sycl_data(target, image, base);
  const Word list = base + data.size();
  elf.add(".data", SHT_PROGBITS, data, base);
  elf.add(".tgtimg", SHT_PROGBITS, words({0, image.size()}), list);
  elf.add(".rela.dyn", SHT_RELA, words({list, R_X86_64_RELATIVE, base}));
  elf.add(".nv_fatbin", SHT_PROGBITS, fat_binary());
  elf.add(".hip_fatbin", SHT_PROGBITS, offload_bundle());
  elf.add("__CLANG_OFFLOAD_BUNDLE__sycl-" + target, SHT_PROGBITS, "");
  elf.add(".comment", SHT_PROGBITS, "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)");
  const Elf64_Word library = elf.name(target == "spir64" ? "libacpp-rt.so" : "libsycl.so.8");
  elf.add(".dynamic", SHT_DYNAMIC, words({DT_NEEDED, library, DT_RUNPATH, elf.name("$ORIGIN"), DT_NULL, 0}));
  elf.add(".dynsym", SHT_DYNSYM, packed(Elf64_Sym{}, Elf64_Sym{elf.name("a_register_hcf"), STB_GLOBAL << 4}));
  elf.add(".gnu.version", SHT_GNU_versym, packed(2U << 16));
  elf.add(".gnu.version_r", SHT_GNU_verneed,
          packed(Elf64_Verneed{1, 1, library, sizeof(Elf64_Verneed)}, Elf64_Vernaux{0, 0, 2, elf.name("GLIBC_2.34")}));
  elf.add(".gnu.version_d", SHT_GNU_verdef,
          packed(Elf64_Verdef{1, 0, 3, 1, 0, sizeof(Elf64_Verdef)}, Elf64_Verdaux{elf.name("V1")}));
  return elf.finish();
}

}  // namespace syclcheck::fuzz

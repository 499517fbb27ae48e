// The layout is that of sycl_device_binary_struct, in intel/llvm's sycl/source/detail/compiler.hpp.
#include "core/probe/elf/sycl_images.hpp"

#include "core/command/target.hpp"
#include "core/probe/elf/containers.hpp"
#include "core/util/decompress.hpp"
#include "core/util/error.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

using Address = std::uint64_t;
constexpr size_t k_pointer = 8;

struct Image {
  std::uint64_t size = 0;
  std::string target = {};  // Empty until its descriptor is found.
  std::string gpus = {};
  bool has_kernels = true;
  std::set<std::string> aspects = {};
};

// The numbers of sycl/info/aspects.def.
std::string aspect_name(std::uint32_t number) {
  static const std::map<std::uint32_t, std::string> k_names = {{1, "cpu"},
                                                               {2, "gpu"},
                                                               {3, "accelerator"},
                                                               {5, "fp16"},
                                                               {6, "fp64"},
                                                               {9, "image"},
                                                               {28, "atomic64"},
                                                               {53, "ext_intel_esimd"},
                                                               {58, "ext_intel_matrix"}};
  return k_names.contains(number) ? k_names.at(number) : "aspect " + std::to_string(number);
}

// Where the first entries of an array are. They are counted, since the addresses in a damaged file may wrap round.
std::vector<Address> entries(Address first, Address end, size_t size) {
  constexpr size_t k_most = 64;
  std::vector<Address> places(first < end ? std::min((end - first) / size, k_most) : 0);
  for (size_t i = 0; i < places.size(); ++i) places[i] = first + i * size;
  return places;
}

class ImageReader {
 public:
  explicit ImageReader(const ElfFile& file) : m_file(file), m_relocations(file.relative_relocations()) {}

  // .tgtimg lists where the images are. A descriptor is known by pointing at one.
  std::map<Address, Image> read(const ElfFile::Section& list) {
    constexpr std::uint64_t k_most_images = 200'000;
    if (list.size / 16 > k_most_images) throw InputError("it holds more than the limit of 200,000 SYCL images");
    for (size_t entry = 0; entry < list.size / 16; ++entry) m_images[pointer(list.address + 16 * entry)];
    m_images.erase(0);
    m_undescribed = m_images.size();
    for (const auto& [place, value] : m_relocations) consider(place, value);
    for (const char* name : {".data.rel.ro", ".rodata", ".data"}) {
      if (const auto* section = m_file.section(name)) scan(*section);
    }
    return std::move(m_images);
  }

 private:
  Address pointer(Address place) const {
    const auto found = std::ranges::lower_bound(m_relocations, std::pair<Address, Address>(place, 0));
    return found != m_relocations.end() && found->first == place
               ? found->second
               : number_at<Address>(m_file.read_at(place, k_pointer), 0);
  }

  std::string text(Address place) const {
    const std::string bytes = m_file.read_at(pointer(place), 512);
    return bytes.substr(0, bytes.find('\0'));
  }

  void scan(const ElfFile::Section& section) {
    constexpr size_t k_piece = size_t{1} << 20;
    for (size_t inside = -section.address % k_pointer; inside < section.size && m_undescribed > 0; inside += k_piece) {
      const Address start = section.address + inside;
      const std::string block = m_file.read_at(start, k_piece);
      const Address lowest = m_images.begin()->first;
      const Address span = m_images.rbegin()->first - lowest;
      for (size_t at = 0; at < block.size(); at += k_pointer) {
        if (const auto value = number_at<Address>(block, at); value - lowest <= span) consider(start + at, value);
      }
    }
  }

  // `place` may be the descriptor's BinaryStart. From version 3 on, two fields before it are gone.
  void consider(Address place, Address value) {
    constexpr char k_sycl = 4;
    const auto found = m_images.find(value);
    if (found == m_images.end() || !found->second.target.empty()) return;
    const Address end = pointer(place + k_pointer);
    if (end <= value || !m_file.offset_of(end - 1)) return;
    Image& image = found->second;
    for (const Address start : {place - 6 * k_pointer, place - 4 * k_pointer}) {
      const std::string head = m_file.read_at(start, 4);
      const auto version = number_at<std::uint16_t>(head, 0);
      if (head.size() < 4 || head[2] != k_sycl || version == 0 || (version >= 3) != (start == place - 4 * k_pointer))
        continue;
      image.target = text(start + k_pointer);
      if (image.target.empty()) continue;
      image.size = end - value;
      if (image.target == "spir64_gen") image.gpus = capture(text(start + 2 * k_pointer), R"(-device +([\w.,:-]+))");
      image.has_kernels = pointer(place + 2 * k_pointer) != pointer(place + 3 * k_pointer);
      read_requirements(pointer(place + 4 * k_pointer), pointer(place + 5 * k_pointer), image);
      --m_undescribed;
      return;
    }
  }

  // A set is a name and a range of properties; a property is a name, a value, a type and a size.
  void read_requirements(Address first_set, Address end, Image& image) const {
    for (const Address set : entries(first_set, end, 24)) {
      if (text(set) != "SYCL/device requirements") continue;
      for (const Address property : entries(pointer(set + k_pointer), pointer(set + 2 * k_pointer), 32))
        read_property(property, image);
    }
  }

  // A value begins with its own length.
  void read_property(Address property, Image& image) const {
    const std::string name = text(property);
    if (!one_of(name, {"aspects", "compile_target"})) return;
    const auto size = number_at<std::uint64_t>(m_file.read_at(property + 3 * k_pointer, 8), 0);
    const std::string value =
        m_file.read_at(pointer(property + k_pointer), std::min<std::uint64_t>(size, 512)).erase(0, 8);
    if (name == "compile_target" && value.starts_with("intel_gpu_")) image.gpus = capture(value, R"(\A(\w+))");
    for (size_t at = 0; name == "aspects" && at + 4 <= value.size(); at += 4)
      image.aspects.insert(aspect_name(number_at<std::uint32_t>(value, at)));
  }

  const ElfFile& m_file;
  const std::vector<std::pair<Address, Address>> m_relocations;
  std::map<Address, Image> m_images;
  size_t m_undescribed = 0;
};

std::vector<DeviceCode> read_content(const Image& image, const Bytes& bytes) {
  const std::string kind = kind_of_triple(image.target);
  std::vector<DeviceCode> forms;
  if (kind == "nvptx") forms = read_fat_binaries(bytes);
  if (kind == "amdgcn") forms = read_offload_bundles(bytes);
  if (kind == "intel-gpu") {
    const Strings members = read_intel_gpus(bytes);
    for (const auto& gpu : members.empty() ? split(image.gpus, ",") : members)
      forms.push_back({kind, "", "Intel GPU binary", gpu});
  }
  if (!forms.empty()) return forms;
  constexpr std::uint32_t k_spirv_magic = 0x07230203;
  const std::string head = bytes.read(0, 8);
  if (number_at<std::uint32_t>(head, 0) == k_spirv_magic) {
    return {
        {"spirv", "", "SPIR-V", "",
         std::to_string(number_at<std::uint8_t>(head, 6)) + "." + std::to_string(number_at<std::uint8_t>(head, 5))}};
  }
  if (kind == "intel-cpu" || kind == "native-cpu") return {{kind, "", "CPU binary"}};
  return {{kind, "", kind == "intel-gpu" ? "Intel GPU binary" : "unknown format"}};
}

std::vector<DeviceCode> read_image(const ElfFile& file, const Image& image, std::uint64_t offset, bool compressed) {
  constexpr size_t k_most_unpacked = size_t{32} << 20;
  const auto part = [&](std::uint64_t at, size_t size) {
    return file.read(offset + at, at < image.size ? std::min<std::uint64_t>(size, image.size - at) : 0);
  };
  if (!compressed) return read_content(image, {part, image.size});
  const size_t limit = kind_of_triple(image.target) == "spirv" ? size_t{160} << 10 : k_most_unpacked;
  const std::string plain = zstd_start(part(0, limit), limit);
  const auto unpacked = [&](std::uint64_t at, size_t size) {
    return plain.substr(std::min<std::uint64_t>(at, plain.size()), size);
  };
  return read_content(image, {unpacked, std::max<std::uint64_t>(plain.size(), plain.size() == limit ? UINT32_MAX : 0)});
}

}  // namespace

std::vector<DeviceCode> read_sycl_images(const ElfFile& file) {
  // Unpacking every image of a large library would take seconds, so the first few of a target speak for the rest.
  constexpr size_t k_unpacked_per_target = 16;
  const ElfFile::Section* list = file.section(".tgtimg");
  std::vector<DeviceCode> found;
  if (list == nullptr) return found;
  std::map<std::string, std::pair<size_t, std::vector<DeviceCode>>> unpacked;
  for (const auto& [start, image] : ImageReader(file).read(*list)) {
    // One without kernels is a part of the device library. One without a target is OpenMP's.
    if (!image.has_kernels || image.target.empty()) continue;
    const std::uint64_t offset = file.offset_of(start).value_or(0);
    const bool compressed = file.read(offset, 4) == k_zstd_magic;
    auto& [count, forms] = unpacked[compressed ? image.target + image.gpus : ""];
    if (!compressed || ++count <= k_unpacked_per_target) forms = read_image(file, image, offset, compressed);
    for (DeviceCode code : forms) {
      code.pipeline = "dpcpp";
      code.compressed = code.compressed || compressed;
      code.aspects = code.common_aspects = image.aspects;
      add_device_code(found, code);
    }
  }
  return found;
}

}  // namespace syclcheck

#pragma once

#include "core/judge/world.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/json.hpp"

// What the targets hold their input against, and make their seeds of.
namespace syclcheck::fuzz {

const Knowledge& built_in_knowledge();
// The rules' `fires` examples.
std::vector<Json> rule_examples();

// A snapshot made of these parts of the simulated fleet.
Json snapshot_of(const Strings& parts);
// Has icpx, two CUDA toolkits, ROCm, and a device of each kind.
const Inventory& sample_machine();
// Has every fact there is.
FactSet every_fact();

Job job_of(std::string_view line);

// A file in memory, for the readers that want one.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content);

  const FileDescriptor& descriptor() const { return m_file; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(m_file.get()); }

 private:
  FileDescriptor m_file;
};

}  // namespace syclcheck::fuzz

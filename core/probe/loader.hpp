#pragma once

#include "core/probe/elf/elf_file.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

// Why the dynamic loader would stop.
struct LoadFault {
  enum class Kind : std::uint8_t { library, version, symbol };

  Kind kind;
  std::string name;
  std::string needed_by;
  std::string provider = {};  // For a version: the library that lacks it.
  bool lazy = false;          // For a symbol: it is looked for only when it is first called.

  // "/lib/a.so needs libb.so.1, which is not found"
  std::string text() const;
};

// Finds libraries and symbols as glibc's ld.so does, by reading files alone. A copy is a process in the same state.
class Loader {
 public:
  struct Object {
    std::shared_ptr<const ElfFile> file;
    std::string name;    // As it was asked for.
    std::string origin;  // What $ORIGIN stands for.
    std::shared_ptr<const Object> loaded_by;
  };
  using Handle = std::shared_ptr<const Object>;
  struct Outcome {
    Handle object;  // Null if it is not found.
    std::vector<LoadFault> faults;

    // The first fault that would make dlopen fail; null if none does.
    const LoadFault* fatal() const;
  };
  enum class Reach : std::uint8_t {
    everywhere,
    bundled,  // Only through $ORIGIN: what would travel with the file to another machine.
  };

  Loader(Machine& machine, const Environment& environment, Reach reach = Reach::everywhere);

  // Starts a process with this file, after LD_PRELOAD.
  Outcome start(std::shared_ptr<const ElfFile> file);
  // As dlopen from `opener`, which may be null. Only faults of what is newly loaded are told.
  Outcome open(const std::string& name, const Handle& opener = nullptr);
  // The file that open() would take, without what that needs; null if there is none.
  std::shared_ptr<const ElfFile> locate(const std::string& name, const Handle& opener = nullptr) const;

  const std::vector<Handle>& objects() const { return m_objects; }
  // The object that a NEEDED entry of this name would get without a search; null if there is none.
  Handle loaded(const std::string& name) const;
  // The first loaded object whose soname begins so; null if none does.
  Handle find(std::string_view soname_start) const;

 private:
  struct Shared;

  Handle load(const std::string& name, const Handle& opener);
  std::shared_ptr<const ElfFile> read(const std::string& path) const;
  Strings folders_in(std::string_view list, const std::string& origin) const;
  std::vector<LoadFault> complete(size_t first_new);
  void check_symbols(size_t first_new, std::vector<LoadFault>& faults) const;

  std::shared_ptr<Shared> m_shared;
  std::vector<Handle> m_objects;
};

}  // namespace syclcheck

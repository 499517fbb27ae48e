#include "core/probe/loader.hpp"

#include <sys/utsname.h>

#include <set>
#include <unordered_map>

#include "core/probe/library_cache.hpp"
#include "core/util/error.hpp"
#include "core/util/paths.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_libraries = 900;  // Beside the program itself. Each holds a file open.
constexpr size_t k_most_paths = 200'000;

}  // namespace

struct Loader::Shared {
  Machine& machine;
  Reach reach;
  std::string library_path;
  std::string preload;
  std::string processor = {};
  std::optional<LibraryCache> cache = {};
  std::unordered_map<std::string, std::shared_ptr<const ElfFile>> files = {};
};

std::string LoadFault::text() const {
  if (kind == Kind::version) return needed_by + " needs " + name + ", which " + provider + " lacks";
  return needed_by + " needs " + name + (kind == Kind::library ? ", which is not found" : ", which no library defines");
}

const LoadFault* Loader::Outcome::fatal() const {
  const auto found = std::ranges::find(faults, false, &LoadFault::lazy);
  return found == faults.end() ? nullptr : &*found;
}

Loader::Loader(Machine& machine, const Environment& environment, Reach reach)
    : m_shared(std::make_shared<Shared>(
          Shared{machine, reach, variable(environment, "LD_LIBRARY_PATH"), variable(environment, "LD_PRELOAD")})) {
  utsname system{};
  uname(&system);
  m_shared->processor = static_cast<const char*>(system.machine);
}

// The loader passes over a library for another processor.
std::shared_ptr<const ElfFile> Loader::read(const std::string& path) const {
  if (m_shared->files.size() > k_most_paths)
    throw InputError("the libraries' search paths exceed the limit of 200,000 files");
  const auto [entry, is_new] = m_shared->files.try_emplace(path);
  if (!is_new || m_shared->machine.watch(path).empty()) return entry->second;
  try {
    auto file = std::make_shared<const ElfFile>(path);
    if (file->processor() == m_shared->processor) entry->second = std::move(file);
  } catch (const InputError&) {
    // What cannot be loaded counts as absent.
  }
  return entry->second;
}

Strings Loader::folders_in(std::string_view list, const std::string& origin) const {
  Strings folders;
  for (size_t at = 0; !list.empty() && at <= list.size();) {
    const size_t end = std::min(list.find(':', at), list.size());
    std::string folder(list.substr(at, end - at));
    at = end + 1;
    if (m_shared->reach == Reach::bundled && !contains(folder, "ORIGIN")) continue;
    for (const auto& [token, value] :
         {std::pair<std::string, std::string>{"PLATFORM", m_shared->processor},
          {"LIB", m_shared->machine.is_folder("/usr/lib/" + m_shared->processor + "-linux-gnu")
                      ? "lib/" + m_shared->processor + "-linux-gnu"
                      : "lib64"},
          {"ORIGIN", origin}}) {
      folder = replace_all(replace_all(folder, "${" + token + "}", "$" + token), "$" + token, value);
    }
    // An empty entry is the working folder.
    folders.push_back(absolute_path(folder.starts_with('/') ? "" : m_shared->machine.real_path("."), folder));
  }
  return folders;
}

std::shared_ptr<const ElfFile> Loader::locate(const std::string& name, const Handle& opener) const {
  if (contains(name, "/")) {
    const Strings paths = folders_in(name, opener ? opener->origin : "");
    return paths.size() == 1 ? read(paths.front()) : nullptr;
  }
  const ElfFile::Dynamic none;
  const ElfFile::Dynamic& own = opener ? opener->file->dynamic() : none;
  Strings folders;
  // RPATH is inherited from all that led to the opener, and is void for an object that has RUNPATH.
  for (Handle object = opener; object && !own.runpath; object = object->loaded_by) {
    if (!object->file->dynamic().runpath) append(folders, folders_in(object->file->dynamic().rpath, object->origin));
  }
  const bool everywhere = m_shared->reach == Reach::everywhere;
  if (everywhere)
    append(folders, folders_in(replace_all(m_shared->library_path, ";", ":"),
                               m_objects.empty() ? "" : m_objects.front()->origin));
  if (own.runpath) append(folders, folders_in(*own.runpath, opener->origin));
  for (const auto& folder : folders) {
    if (auto file = read(folder + "/" + name)) return file;
  }
  if (!everywhere || own.skips_default_folders) return nullptr;
  if (!m_shared->cache) m_shared->cache.emplace(m_shared->machine);
  Strings paths = m_shared->cache->paths_of(name);
  const std::string triple = "/" + m_shared->processor + "-linux-gnu";
  for (const auto& folder : Strings{"/lib" + triple, "/usr/lib" + triple, "/lib64", "/usr/lib64", "/lib", "/usr/lib"})
    paths.push_back(folder + "/" + name);
  for (const auto& path : paths) {
    if (auto file = read(path)) return file;
  }
  return nullptr;
}

Loader::Handle Loader::loaded(const std::string& name) const {
  const auto found = std::ranges::find_if(
      m_objects, [&](const Handle& object) { return object->name == name || object->file->dynamic().soname == name; });
  return found == m_objects.end() ? nullptr : *found;
}

Loader::Handle Loader::find(std::string_view soname_start) const {
  const auto found = std::ranges::find_if(
      m_objects, [&](const Handle& object) { return object->file->dynamic().soname.starts_with(soname_start); });
  return found == m_objects.end() ? nullptr : *found;
}

Loader::Handle Loader::load(const std::string& name, const Handle& opener) {
  if (Handle known = loaded(name)) return known;
  auto file = locate(name, opener);
  if (!file) return nullptr;
  if (m_objects.size() > k_most_libraries) throw InputError("it needs more than the limit of 900 libraries");
  const std::string origin = parent_path(file->path());
  return m_objects.emplace_back(std::make_shared<const Object>(Object{std::move(file), name, origin, opener}));
}

Loader::Outcome Loader::start(std::shared_ptr<const ElfFile> file) {
  m_shared->processor = file->processor();
  // A program's $ORIGIN is the folder of its real file; a library's is the one that it was found in.
  const std::string path = file->path();
  const std::string origin = parent_path(file->is_program() ? m_shared->machine.real_path(path) : path);
  const Handle object =
      m_objects.emplace_back(std::make_shared<const Object>(Object{std::move(file), path, origin, nullptr}));
  if (m_shared->reach == Reach::everywhere) {
    for (const auto& name : split(m_shared->preload, ": ")) load(name, object);
    if (!object->file->interpreter().empty()) load(object->file->interpreter(), object);
  }
  return {object, complete(0)};
}

Loader::Outcome Loader::open(const std::string& name, const Handle& opener) {
  const size_t first_new = m_objects.size();
  const Handle object = load(name, opener || m_objects.empty() ? opener : m_objects.front());
  return {object, complete(first_new)};
}

// Breadth first, which decides who finds a library that several need.
std::vector<LoadFault> Loader::complete(size_t first_new) {
  std::vector<LoadFault> faults;
  std::set<std::string> missing;
  for (size_t index = first_new; index < m_objects.size(); ++index) {
    const Handle object = m_objects[index];
    for (const auto& name : object->file->dynamic().needed) {
      if (!load(name, object) && missing.insert(name).second)
        faults.push_back({LoadFault::Kind::library, name, object->file->path()});
    }
  }
  for (size_t index = first_new; index < m_objects.size(); ++index) {
    const ElfFile& file = *m_objects[index]->file;
    for (const auto& [library, version] : file.needed_versions()) {
      const Handle provider = loaded(library);
      // A library without any versions gets only a warning.
      if (!provider || provider->file->defined_versions().empty() || has(provider->file->defined_versions(), version))
        continue;
      faults.push_back({LoadFault::Kind::version, version, file.path(), provider->file->path()});
    }
  }
  // Whatever a missing library or version would have defined is missing too, and says nothing new.
  if (faults.empty() && m_shared->reach == Reach::everywhere) check_symbols(first_new, faults);
  return faults;
}

void Loader::check_symbols(size_t first_new, std::vector<LoadFault>& faults) const {
  struct Need {
    std::string_view version;
    size_t object;
    bool lazy;
  };
  std::unordered_multimap<std::string_view, Need> needs;
  for (size_t index = first_new; index < m_objects.size(); ++index) {
    const ElfFile& file = *m_objects[index]->file;
    file.for_each_symbol([&](const ElfFile::Symbol& symbol) {
      if (!symbol.defined && !symbol.weak)
        needs.emplace(symbol.name, Need{symbol.version, index, !file.dynamic().binds_now && !symbol.is_data});
    });
  }
  for (auto object = m_objects.begin(); object != m_objects.end() && !needs.empty(); ++object) {
    (*object)->file->for_each_symbol([&](const ElfFile::Symbol& symbol) {
      if (!symbol.defined) return;
      for (auto [need, end] = needs.equal_range(symbol.name); need != end;) {
        const bool met =
            need->second.version.empty() || symbol.version.empty() || need->second.version == symbol.version;
        need = met ? needs.erase(need) : std::next(need);
      }
    });
  }
  std::vector<std::pair<std::string_view, Need>> unmet(needs.begin(), needs.end());
  std::ranges::sort(unmet, {},
                    [](const auto& entry) { return std::tuple(entry.second.object, entry.second.lazy, entry.first); });
  for (const auto& [name, need] : unmet) {
    const std::string version = need.version.empty() ? "" : "@" + std::string(need.version);
    faults.push_back(
        {LoadFault::Kind::symbol, std::string(name) + version, m_objects[need.object]->file->path(), {}, need.lazy});
  }
}

}  // namespace syclcheck

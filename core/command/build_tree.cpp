#include "core/command/build_tree.hpp"

#include <set>
#include <unordered_map>
#include <utility>

#include "core/command/compile_database.hpp"
#include "core/command/ninja_links.hpp"
#include "core/command/options.hpp"
#include "core/util/error.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_files_named = 3;
constexpr size_t k_most_pairs = 20'000;
constexpr size_t k_no_link = SIZE_MAX;
constexpr const char* k_device_link = "device:";

// Equal for commands that are judged alike. A program's name does not settle its dialect, so both readings count.
std::string signature(const Command& command, const Options& gnu) {
  const Options nvcc = parse_options(Dialect::nvcc, command.arguments, command.directory);
  Strings parts{command.program, gnu.language.empty() ? "c++" : gnu.language, gnu.compile_only ? "-c" : "",
                command.unreadable, nvcc.host_compiler};
  for (const auto& [name, value] : command.environment) parts.push_back(name + "=" + value);
  for (const Options* options : {&gnu, &nvcc}) {
    append(parts, options->harmless);
    append(parts, options->switches);
    append(parts, {options->optimization, options->ptxas_optimization, options->stdlib,
                   options->debug ? std::to_string(static_cast<int>(*options->debug)) : "",
                   options->fast_math ? std::to_string(static_cast<int>(*options->fast_math)) : ""});
  }
  return join(parts, "\n");
}

// The commands of a shell line such as `: && cd sub && c++ a.o -o a && :`.
std::vector<Strings> split_steps(Strings words) {
  std::vector<Strings> steps(1);
  for (auto& word : words) {
    if (one_of(word, {"&&", ";", "||"})) {
      steps.emplace_back();
    } else {
      steps.back().push_back(std::move(word));
    }
  }
  return steps;
}

bool is_archiver(std::string_view program) {
  const auto name = base_name(program);
  return one_of(name, {"ar", "xiar"}) || name.ends_with("-ar") || contains(name, "-ar-");
}

// Commands that are judged alike, in order of first appearance.
class DistinctCommands {
 public:
  size_t add(Command command, const Options& options) {
    const auto [entry, is_new] = m_index.try_emplace(signature(command, options), m_commands.size());
    if (is_new) m_commands.push_back(std::move(command));
    if (m_commands.size() > k_most_configurations) {
      throw InputError("the build has more than " + std::to_string(k_most_configurations) +
                       " distinct configurations, which is the limit");
    }
    return entry->second;
  }
  const Command& operator[](size_t index) const { return m_commands[index]; }

 private:
  std::unordered_map<std::string, size_t> m_index;
  std::vector<Command> m_commands;
};

class BuildTree {
 public:
  explicit BuildTree(const ReadFile& read_file) : m_read_file(read_file) {}

  void add_line(Strings words, std::string directory, const std::string& file) {
    for (auto& step : split_steps(std::move(words))) {
      if (step.size() == 2 && step[0] == "cd") {
        directory = absolute_path(directory, step[1]);
      } else {
        add_command(read_command(std::move(step), directory, m_read_file), file);
      }
    }
  }

  void add_links(const std::string& build_directory) {
    for (const auto& line : read_ninja_links(build_directory, m_read_file)) {
      add_line(split_words(line), build_directory, {});
    }
    for (const auto& target : std::exchange(m_cmake_targets, {})) {
      const std::string directory = parent_path(parent_path(target));
      for (const auto& line : split(m_read_file(target + "/link.txt").value_or(""), "\n")) {
        add_line(split_words(line), directory, {});
      }
    }
  }

  std::vector<Job> jobs() const {
    std::map<std::pair<size_t, size_t>, Job> pairs;
    for (const auto& unit : m_units) {
      for (const auto& [link, through_archive] : links_of(unit)) {
        const auto [entry, is_new] = pairs.try_emplace({unit.command, link});
        if (pairs.size() > k_most_pairs)
          throw InputError("the build has more than the limit of 20,000 distinct pairs of a compile and a link");
        Job& job = entry->second;
        if (is_new) {
          job.command = m_compiles[unit.command];
          job.link_assumed = link == k_no_link && !unit.object.empty();
          job.through_archive = true;
          if (link != k_no_link) job.link = m_links[link];
        } else {
          ++job.count;
        }
        job.through_archive = job.through_archive && through_archive;
        if (job.files.size() < k_files_named) job.files.push_back(unit.file);
      }
    }
    std::vector<Job> jobs;
    jobs.reserve(pairs.size());
    for (auto& [key, job] : pairs) jobs.push_back(std::move(job));
    return jobs;
  }

 private:
  // One compile. `object` is empty where the same command links too.
  struct Unit {
    size_t command;
    std::string object;
    std::string file;
  };

  void add_command(Command command, const std::string& file) {
    if (command.program.empty()) return;
    const Options options = parse_options(Dialect::gnu, command.arguments, command.directory);
    if (is_archiver(command.program)) {
      for (size_t i = 1; i < options.objects.size(); ++i) m_archives[options.objects[i]].insert(options.objects[0]);
    } else if (!options.sources.empty() && !one_of(base_name(command.program), {"cmake", "cp", "meson"})) {
      std::string object = options.compile_only ? object_of(options, command.directory) : "";
      remember_cmake_target(object);
      m_units.push_back({m_compiles.add(std::move(command), options), std::move(object),
                         file.empty() ? options.sources.front() : file});
    } else if (!options.objects.empty() && !options.output.empty() && !options.compile_only) {
      const size_t link = m_links.add(std::move(command), options);
      const std::string mark = has(options.switches, "-fsycl-link") ? k_device_link : "";
      for (const auto& object : options.objects) m_linked_by[mark + object].insert(link);
    }
  }

  static std::string object_of(const Options& options, const std::string& directory) {
    const auto source = base_name(options.sources.front());
    return normal_path(
        directory, options.output.empty() ? std::string(source.substr(0, source.rfind('.'))) + ".o" : options.output);
  }

  // CMake keeps a target's objects, and with Makefiles its link.txt, under CMakeFiles/<target>.dir.
  void remember_cmake_target(const std::string& object) {
    const size_t end = object.find(".dir/", object.find("/CMakeFiles/"));
    if (end != std::string::npos) m_cmake_targets.insert(object.substr(0, end) + ".dir");
  }

  // Each link that takes the unit's object, and whether it does so only through an archive.
  std::map<size_t, bool> links_of(const Unit& unit) const {
    std::map<size_t, bool> links;
    const auto add_users = [&](const std::string& input, bool is_archive) {
      const auto users = m_linked_by.find(input);
      if (users == m_linked_by.end()) return;
      for (const size_t link : users->second) links.emplace(link, is_archive);
    };
    // After `-fsycl-link` has linked an object's device code, the host link rightly has no SYCL flags.
    add_users(k_device_link + unit.object, false);
    if (links.empty()) {
      add_users(unit.object, false);
      if (const auto archives = m_archives.find(unit.object); archives != m_archives.end()) {
        for (const auto& archive : archives->second) add_users(archive, true);
      }
    }
    if (links.empty()) links.emplace(k_no_link, false);
    return links;
  }

  const ReadFile& m_read_file;
  DistinctCommands m_compiles;
  DistinctCommands m_links;
  std::vector<Unit> m_units;
  std::set<std::string> m_cmake_targets;
  std::unordered_map<std::string, std::set<size_t>> m_linked_by;
  std::unordered_map<std::string, std::set<std::string>> m_archives;
};

}  // namespace

std::vector<Job> read_build_tree(std::FILE* database, const std::string& database_path, const ReadFile& read_file) {
  const std::string build_directory = parent_path(database_path);
  BuildTree tree(read_file);
  read_compile_database(database, printable(database_path), [&](DatabaseEntry& entry) {
    tree.add_line(std::move(entry.words), absolute_path(build_directory, entry.directory), entry.file);
  });
  tree.add_links(build_directory);
  auto jobs = tree.jobs();
  if (jobs.empty()) throw InputError(printable(database_path) + " holds no C, C++, CUDA or HIP compile command");
  return jobs;
}

}  // namespace syclcheck

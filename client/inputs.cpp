#include "client/inputs.hpp"

#include <fcntl.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/command/build_tree.hpp"
#include "core/command/options.hpp"
#include "core/facts/snapshot.hpp"
#include "core/knowledge/embedded.hpp"
#include "core/knowledge/folder.hpp"
#include "core/probe/object_file.hpp"
#include "core/util/error.hpp"
#include "core/util/file_descriptor.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_largest_ninja_file = size_t{1} << 30;

[[noreturn]] void refuse_unreadable(const char* what, const std::string& path) {
  throw InputError(std::string("cannot read ") + what + " " + printable(path) + ": " +
                   std::generic_category().message(errno));
}

// A pipe holds something else each time, whatever its identity.
void watch_input(const std::string& path, Machine& machine) {
  machine.watch(path);
  if (!one_of(machine.watch(path, Aspect::kind), {"file", "program"})) machine.never_cache();
}

ReadFile reader(Machine& machine) {
  return [&machine](const std::string& path) -> std::optional<std::string> {
    if (!one_of(machine.watch(path, Aspect::kind), {"file", "program"})) return std::nullopt;
    const size_t limit = extension(path) == "ninja" ? k_largest_ninja_file : k_largest_response_file;
    std::error_code gone;
    if (std::filesystem::file_size(path, gone) > limit && !gone)
      throw InputError(printable(path) + " is larger than the limit of " + std::to_string(limit >> 20) + " MiB");
    return machine.read(path, limit);
  };
}

std::vector<Job> read_build_folder(const std::string& given, Machine& machine) {
  std::string path = absolute_path(machine.real_path("."), given);
  if (machine.is_folder(path)) {
    path += "/compile_commands.json";
    if (!machine.exists(path)) {
      throw InputError(printable(path) +
                       " does not exist. CMake writes it when configured with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.");
    }
  }
  // A link to it often stands in the source folder; the link lines are beside the real file.
  if (const std::string real = machine.real_path(path); !real.empty() && base_name(parent_path(real)) != "fd")
    path = real;
  watch_input(path, machine);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) refuse_unreadable("the compilation database", path);
  return read_build_tree(file.get(), path, reader(machine));
}

Job read_one_command(const Invocation& invocation, Machine& machine) {
  Strings words = invocation.command;
  // A whole command line in one pair of quotes, as a script's "$CMD" gives it.
  if (words.size() == 1 && contains(words.front(), " -")) words = split_words(words.front());
  Job job;
  job.command = read_command(words, machine.real_path("."), reader(machine));
  if (job.command.program.empty()) throw InputError("there is no compiler in the command after `--`");
  const Options options = parse_options(Dialect::gnu, job.command.arguments, job.command.directory);
  if (options.sources.empty() && !options.compile_only && !invocation.no_probe) {
    job.object_images = read_object_images(machine, options.objects).value_or(Strings());
    Strings loose = options.objects;
    std::erase_if(loose, [](const auto& path) { return extension(path) == "a"; });
    job.through_archive = !job.object_images.empty() && read_object_images(machine, loose) == Strings();
  }
  return job;
}

}  // namespace

Shelf shelf_of(const Invocation& invocation, const Machine& machine) {
  return {embedded_database(), machine.environment(), invocation.knowledge};
}

Knowledge load_knowledge(const Invocation& invocation, Machine& machine) {
  Knowledge knowledge;
  const bool for_logs = invocation.subcommand == Subcommand::explain || invocation.subcommand == Subcommand::rules;
  knowledge.add(shelf_of(invocation, machine).read(machine, for_logs ? Scope::everything : Scope::verdicts));
  for (const auto& folder : invocation.rule_folders) knowledge.add(read_knowledge_folder(machine, folder));
  return knowledge;
}

std::string read_input(const char* what, const std::string& path, size_t limit, Machine& machine) {
  watch_input(path, machine);
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto text = file ? file.read(limit + 1) : std::nullopt;
  if (!text) refuse_unreadable(what, path);
  return std::move(*text);
}

Inventory read_snapshot(const std::string& path, Machine& machine) {
  const std::string text = read_input("the snapshot", path, k_largest_snapshot, machine);
  const std::string name = printable(path);
  if (text.size() > k_largest_snapshot) throw InputError(name + " is larger than a snapshot may be (16 MiB)");
  return inventory_from_json(parse_json(text, name), name);
}

std::vector<Job> read_jobs(const Invocation& invocation, Machine& machine) {
  if (!invocation.build_folder.empty()) return read_build_folder(invocation.build_folder, machine);
  if (invocation.command.empty()) return {};
  return {read_one_command(invocation, machine)};
}

Waivers read_waivers(const Invocation& invocation, Machine& machine) {
  Strings folders;
  for (const auto& start : {std::string("."), invocation.build_folder}) {
    if (start.empty()) continue;
    for (std::string folder = machine.real_path(start); !folder.empty() && !has(folders, folder);
         folder = parent_path(folder)) {
      folders.push_back(folder);
    }
  }
  for (const auto& folder : invocation.rule_folders) {
    if (machine.is_folder(folder)) add_once(folders, machine.real_path(folder));
  }
  Waivers waivers;
  for (const auto& folder : folders) std::ranges::move(read_waivers_in(machine, folder), std::back_inserter(waivers));
  return waivers;
}

Inventory probe_until_interrupted(Machine& machine, const ProbeRequest& request, const Cache* cache) {
  const InterruptScope interrupts;
  return cache != nullptr ? probe(machine, request, *cache) : probe(machine, request);
}

Inventory take_inventory(const Invocation& invocation, const std::vector<Job>& jobs, Machine& machine,
                         const Cache* cache) {
  if (!invocation.snapshot.empty()) return read_snapshot(invocation.snapshot, machine);
  if (invocation.no_probe) return {};
  return probe_until_interrupted(machine, request_for(invocation, jobs, machine), cache);
}

Inventory take_snapshot(const Invocation& invocation, const std::vector<Job>& jobs, Machine& machine) {
  ProbeRequest request = request_for(invocation, jobs, machine);
  request.survey = request.for_snapshot = true;
  request.archs_to_try = load_knowledge(invocation, machine).table("nvidia-archs").keys();
  return probe_until_interrupted(machine, request, nullptr);
}

ProbeRequest request_for(const Invocation& invocation, const std::vector<Job>& jobs, Machine& machine) {
  ProbeRequest request;
  request.managed = invocation.tries_all_toolchains();
  request.survey = jobs.empty() || request.managed;
  request.neighbours = invocation.subcommand != Subcommand::check || !invocation.server.empty();
  request.demands_device = invocation.require_device;
  request.drivers = invocation.run_on.empty() && invocation.subcommand != Subcommand::matrix;
  for (const auto& job : jobs) {
    request.commands.push_back(job.command);
    if (job.link) request.commands.push_back(*job.link);
  }
  for (const auto& folder : invocation.search) {
    if (!machine.is_folder(folder)) throw InputError("--search: " + printable(folder) + " is not a folder");
    request.search.push_back(machine.real_path(folder));
  }
  return request;
}

}  // namespace syclcheck

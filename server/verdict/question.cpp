#include "server/verdict/question.hpp"

#include <nlohmann/json.hpp>

#include "core/command/build_tree.hpp"
#include "core/command/job_json.hpp"
#include "core/facts/snapshot.hpp"
#include "core/knowledge/device_names.hpp"
#include "core/probe/transcript.hpp"
#include "core/util/paths.hpp"
#include "core/util/shell.hpp"
#include "core/util/url.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_most_entries = 1000;

// Puts a parameter of a GET where the body of a POST would have it.
void add_parameter(const std::string& name, const std::string& value, Json& document) {
  const auto refuse = [&](const std::string& problem) { Field(nullptr, printable(name)).refuse(problem); };
  if (one_of(name, {"assume", "ignore"})) {
    document[name].push_back(value);
  } else if (name == "env") {
    const size_t equals = value.find('=');
    if (equals == std::string::npos) refuse("must be written as NAME=VALUE");
    document[name][value.substr(0, equals)] = value.substr(equals + 1);
  } else if (document.contains(name)) {
    refuse("is given twice");
  } else if (one_of(name, {"probe", "require_device"})) {
    if (!one_of(lower(value), {"true", "false", "1", "0"})) refuse("must be true or false");
    document[name] = one_of(lower(value), {"true", "1"});
  } else if (one_of(name, {"command", "link", "directory", "for"})) {
    document[name] = value;
  } else {
    refuse("is not a known parameter." + suggestion(name, {"command", "link", "directory", "env", "assume", "probe",
                                                           "for", "require_device", "ignore", "format", "always_200"}));
  }
}

Json read_document(const Request& request, bool in_query, Format& format) {
  const auto parameters = parse_query(request.query);
  if (!parameters) throw FieldError("query", "a % in the query is not followed by two hexadecimal digits");
  if (!in_query && trim(request.body).empty())
    throw FieldError("body", "the body is empty: {} asks about the whole machine");
  Json document = in_query ? Json::object() : in_field("body", [&] { return parse_json(request.body, "the body"); });
  if (!document.is_object()) throw FieldError("body", "the body must be a JSON object");
  for (const auto& parameter : *parameters) {
    if (parameter.first == "format") {
      format = in_field("format", [&] { return parse_format(parameter.second); });
    } else if (parameter.first == "always_200") {
      continue;
    } else if (in_query) {
      add_parameter(parameter.first, parameter.second, document);
    } else {
      Field(nullptr, printable(parameter.first))
          .refuse("belongs in the body: the query of a POST takes only format and always_200");
    }
  }
  return document;
}

Assumptions read_assumptions(const Field& assume) {
  Assumptions assumed;
  const auto add = [&](const Field& field, const std::string& key) {
    // 12.10 as a JSON number would be 12.1.
    const bool whole = field.given() && field.json().is_number_unsigned();
    const std::string assignment = key + (whole ? field.json().dump() : field.text());
    in_field(field.path(), [&] { assumed.add(assignment); });
  };
  if (assume.given() && assume.json().is_array()) {
    for (const auto& item : assume.items(k_most_entries)) add(item, "");
    return assumed;
  }
  for (const auto& [key, value] : assume.members(k_most_entries)) {
    for (const auto& item : value.json().is_array() ? value.items(k_most_entries) : std::vector{value})
      add(item, key + "=");
  }
  return assumed;
}

// Reads commands as the caller's machine would, with no files but those that the request brings.
class CommandReader {
 public:
  explicit CommandReader(const Field& root) : m_directory(absolute_path("/", root["directory"].text())) {
    for (auto& [path, text] : root["files"].text_members(k_most_entries, k_largest_response_file)) {
      m_files[normal_path(m_directory, path)] = std::move(text);
    }
  }

  const std::string& directory() const { return m_directory; }

  // A list of words, or a whole command line.
  Command read(const Field& field, const std::string& directory) const {
    Strings words = field.given() && field.json().is_string() ? split_words(field.text(k_largest_response_file))
                                                              : field.texts(k_most_arguments);
    const auto too_long = [](const std::string& word) { return word.size() > Field::k_longest_text; };
    if (words.size() > k_most_arguments || std::ranges::any_of(words, too_long))
      field.refuse("exceeds the limit of 100,000 words of 128 KiB");
    Command command = in_field(field.path(), [&] { return read_command(std::move(words), directory, reader()); });
    if (command.program.empty()) field.refuse("names no compiler");
    return command;
  }

  std::vector<Job> read_database(const Field& field) const {
    if (!field.json().is_array()) field.refuse("must be a list");
    std::string text = dump_json(field.json(), -1);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fmemopen(text.data(), text.size(), "r"), std::fclose);
    if (!file) throw std::bad_alloc();
    return in_field(field.path(),
                    [&] { return read_build_tree(file.get(), absolute_path(m_directory, field.path()), reader()); });
  }

  // The deepest folder's come first, as in the CLI.
  Waivers waivers() const {
    Strings paths;
    for (const auto& file : m_files) {
      if (base_name(file.first) == k_waiver_file) paths.push_back(file.first);
    }
    std::ranges::stable_sort(paths, std::greater(), &std::string::size);
    Waivers all;
    for (const auto& path : paths) {
      std::ranges::move(in_field("files." + printable(path), [&] { return parse_waiver_file(m_files.at(path), path); }),
                        std::back_inserter(all));
    }
    return all;
  }

 private:
  ReadFile reader() const {
    return [this](const std::string& path) -> std::optional<std::string> {
      const auto file = m_files.find(normal_path("/", path));
      if (file == m_files.end()) return std::nullopt;
      // Many commands can name one large file.
      if ((m_bytes_read += file->second.size()) > 2 * k_largest_response_file)
        throw InputError("the commands' response files add up to more than the limit of 32 MiB");
      return file->second;
    };
  }

  std::string m_directory;
  std::map<std::string, std::string> m_files;
  mutable size_t m_bytes_read = 0;
};

void allow_one_of(const Field& root, std::initializer_list<const char*> names) {
  const char* first = nullptr;
  for (const char* name : names) {
    if (!root[name].given() || root[name].json().empty()) continue;
    if (first != nullptr) root[name].refuse(std::string("does not go with ") + first);
    first = name;
  }
}

std::vector<Job> read_any_jobs(const Field& root, const CommandReader& commands) {
  allow_one_of(root, {"argv", "command", "jobs", "compile_commands"});
  const Field command = root[root["command"].given() ? "command" : "argv"];
  if (command.given() && command.json() != Json::array()) {
    Job job;
    job.command = commands.read(command, commands.directory());
    if (root["link"].given()) job.link = commands.read(root["link"], commands.directory());
    return {job};
  }
  if (root["link"].given()) root["link"].refuse("needs argv, the command whose objects it links");
  return root["compile_commands"].given() ? commands.read_database(root["compile_commands"]) : read_jobs(root["jobs"]);
}

std::optional<Inventory> read_callers_facts(const Field& root, const CommandReader& commands) {
  allow_one_of(root, {"snapshot", "transcript"});
  const bool probe = root["probe"].flag(true);
  if (root["snapshot"].given()) return inventory_from_json(root["snapshot"].json(), "snapshot");
  if (!root["transcript"].given()) return probe ? std::nullopt : std::optional(Inventory());
  std::vector<Exchange> transcript;
  for (const auto& entry : root["transcript"].items(k_most_entries)) {
    entry.allow_only({"argv", "directory", "output"});
    transcript.push_back({commands.read(entry["argv"], absolute_path(commands.directory(), entry["directory"].text())),
                          entry["output"].text(size_t{1} << 20)});
  }
  return in_field("transcript", [&] { return read_transcript(transcript); });
}

}  // namespace

Question read_question(const Request& request) {
  static const Strings k_fields{
      "argv",   "command",       "link",     "directory",  "files",  "jobs", "compile_commands", "env",
      "assume", "probe",         "snapshot", "transcript", "run_on", "for",  "require_device",   "ignore",
      "waive",  "schema_version"};
  Question question;
  const Json document = read_document(request, one_of(request.method, {"GET", "HEAD"}), question.format);
  const Field root(&document, "");
  root.require_version(1);
  root.allow_only(k_fields);
  const CommandReader commands(root);
  question.jobs = read_any_jobs(root, commands);
  question.environment = root["env"].text_members(k_most_variables);
  question.assumed = read_assumptions(root["assume"]);
  question.facts = read_callers_facts(root, commands);
  if (root["run_on"].given()) question.run_on = inventory_from_json(root["run_on"].json(), "run_on");
  question.require_device = root["require_device"].flag();
  question.project = root["for"].text();
  question.ignore = root["ignore"].texts(k_most_entries);
  question.waivers = read_waivers(root["waive"], "the request");
  std::ranges::move(commands.waivers(), std::back_inserter(question.waivers));
  return question;
}

Command read_plain_command(const Field& field) { return CommandReader(Field(nullptr, "")).read(field, "/"); }

Question read_log_question(const Request& request) {
  Question question;
  const Json document = read_document(request, true, question.format);
  const Field root(&document, "");
  root.allow_only({"assume", "ignore", "probe"});
  if (root["probe"].flag()) root["probe"].refuse("must be false: the daemon's machine did not write the log");
  question.assumed = read_assumptions(root["assume"]);
  question.ignore = root["ignore"].texts(k_most_entries);
  return question;
}

void consult(const Rulebook& rulebook, Question& question) {
  question.assumed = in_field("assume", [&] { return name_devices(question.assumed, *rulebook.knowledge); });
  std::ranges::copy(rulebook.waivers, std::back_inserter(question.waivers));
  for (const auto& rule : question.ignore) {
    question.waivers.push_back(in_field("ignore", [&] { return ignore_rule(rule, rulebook.knowledge->rule_ids()); }));
  }
}

void add_notice(const Rulebook& rulebook, Verdict& verdict) {
  if (rulebook.problem.empty()) return;
  verdict.notices.push_back("The daemon's site rules have an error, so their last good state was used: " +
                            rulebook.problem);
}

}  // namespace syclcheck

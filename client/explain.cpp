// `syclcheck explain`: why did it fail?
#include "core/explain/explain.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "client/inputs.hpp"
#include "client/output_file.hpp"
#include "client/question.hpp"
#include "client/subcommands.hpp"
#include "client/watched_run.hpp"
#include "core/command/options.hpp"
#include "core/explain/log_file.hpp"
#include "core/explain/setting.hpp"
#include "core/util/error.hpp"

namespace syclcheck {
namespace {

ScannedLog read_log(const std::string& path, const LogPatterns& patterns) {
  const bool piped = path == "-";
  if (piped && isatty(STDIN_FILENO) != 0) write_all(STDERR_FILENO, "Paste the log, and end it with Ctrl-D.\n");
  const std::string name = piped ? "standard input" : printable(path);
  const FileDescriptor file(piped ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw InputError("cannot read " + name + ": " + std::generic_category().message(errno));
  return scan_log(file, name, patterns);
}

// What shows, before any probe, that the log was written elsewhere.
std::string foreign_sign(const LogReading& reading, Machine& machine) {
  if (reading.assumed.system.text(Fact::os_name) == "windows") return "its system is Windows";
  for (const auto& folder : reading.folders) {
    if (!machine.exists(machine.system_path(folder))) return "there is no " + printable(folder) + " here";
  }
  return {};
}

class Explanation {
 public:
  Explanation(const Invocation& invocation, Machine& machine, const Cache* cache)
      : m_invocation(invocation), m_machine(machine), m_cache(cache), m_knowledge(load_knowledge(invocation, machine)) {
    // The command after `--` is any program, and is read only if it is a compiler.
    Invocation asked = invocation;
    if (!asked.command.empty() && guess_family(asked.command.front()).empty()) asked.command.clear();
    m_question = read_question(asked, machine);
    if (!invocation.snapshot.empty()) m_inventory = read_snapshot(invocation.snapshot, machine);
    // Bad options are refused before a long build, not after it.
    make_world(invocation, m_question, m_knowledge, m_inventory);
  }

  const LogPatterns& patterns() const { return m_patterns; }

  Reply of(const ScannedLog& log) {
    LogReading reading = read_excerpt(log.excerpt, m_patterns);
    if (m_invocation.log != "-") reading.summary.name = m_invocation.log;
    if (!m_question.jobs.empty()) reading.commands = {{0, m_question.jobs.front().command}};
    const std::string foreign = probe_if_local(reading);
    if (m_question.target) run_elsewhere(*m_question.target, m_inventory);
    Verdict verdict = explain(make_world(m_invocation, m_question, m_knowledge, m_inventory), reading);
    if (!log.notice.empty()) verdict.notices.push_back(log.notice);
    if (!foreign.empty())
      verdict.notices.push_back("This machine's facts were left out, since the log is from another: " + foreign + ".");
    Reply reply = reply_with(verdict, m_inventory, m_invocation, m_machine);
    if (verdict.log->conclusion == Conclusion::no_failure) reply.status = 0;
    return reply;
  }

 private:
  // Returns why not. Nothing that the log names is run: only what is on PATH, or what the user typed.
  std::string probe_if_local(const LogReading& reading) {
    if (m_invocation.no_probe || !m_invocation.snapshot.empty() || reading.is_quiet()) return {};
    const bool ran_here = !m_invocation.command.empty();
    if (std::string sign = ran_here ? "" : foreign_sign(reading, m_machine); !sign.empty()) return sign;
    ProbeRequest request = request_for(m_invocation, m_question.jobs, m_machine);
    request.survey = true;
    request.demands_device =
        std::ranges::any_of(reading.sightings, [](const Sighting& one) { return one.rule->stage() == Stage::run; });
    m_inventory = probe_until_interrupted(m_machine, request, m_cache);
    std::string sign = ran_here ? "" : contradiction(reading, m_inventory);
    if (!sign.empty()) m_inventory = {};
    add_neighbours(m_machine, m_inventory);
    return sign;
  }

  const Invocation& m_invocation;
  Machine& m_machine;
  const Cache* m_cache;
  const Knowledge m_knowledge;
  const LogPatterns m_patterns{m_knowledge};
  Question m_question;
  Inventory m_inventory;
};

bool was_stopped(int status) {
  return WIFSIGNALED(status) && has(std::array{SIGINT, SIGTERM, SIGHUP, SIGPIPE}, WTERMSIG(status));
}

// Standard output is the command's, and so is the exit status, even if no answer can be given.
int explain_command(const Invocation& invocation, Explanation& explanation) {
  LogScanner scanner(explanation.patterns());
  const int status = run_watched(invocation.command, scanner);
  if (status == 0 || was_stopped(status)) return end_like(status);
  try {
    const std::string answer = explanation.of({scanner.finish()}).output;
    if (!invocation.output.empty()) write_output(invocation.output, answer);
    if (invocation.output.empty()) write_all(STDERR_FILENO, "\n" + answer);
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, std::string("syclcheck: ") + error.what() + "\n");
  }
  return end_like(status);
}

}  // namespace

Reply run_explain(const Invocation& invocation, Machine& machine, const Cache* cache) {
  Invocation own = invocation;
  own.colour = own.colour && own.output.empty() && (own.command.empty() || isatty(STDERR_FILENO) != 0);
  Explanation explanation(own, machine, cache);
  if (!own.command.empty()) return {"", explain_command(own, explanation)};
  Reply reply = explanation.of(read_log(own.log, explanation.patterns()));
  if (!own.output.empty()) write_output(own.output, std::exchange(reply.output, {}));
  return reply;
}

}  // namespace syclcheck

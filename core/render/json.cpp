#include "core/render/json.hpp"

#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/render/ladder.hpp"
#include "core/util/json_writer.hpp"

namespace syclcheck {
namespace {

// Each of these writes the members of one object.

void write_line(JsonWriter& out, const LogLine& line) {
  out.member("number", line.number);
  out.member("text", line.text);
}

// The member "facts", in the form that a snapshot has them in.
void write_facts(JsonWriter& out, const FactSet& facts) {
  out.key("facts").object([&] {
    for (const auto& entry : facts) {
      out.key(info(entry.first).name).object([&] {
        const Value& value = entry.second->value;
        out.key("value");
        if (const auto* flag = std::get_if<bool>(&value)) out.value(*flag);
        if (const auto* text = std::get_if<std::string>(&value)) out.value(*text);
        if (const auto* range = std::get_if<VersionRange>(&value)) out.value(range->text());
        if (const auto* list = std::get_if<Strings>(&value)) out.value(*list);
        out.member("origin", entry.second->origin);
      });
    }
  });
}

void write_finding(JsonWriter& out, const Finding& finding) {
  out.member("rule", finding.rule);
  out.member("severity", name(finding.severity));
  out.member("stage", name(finding.stage));
  out.member("step", name(finding.step));
  out.member("cause", finding.cause);
  out.member("fix", finding.fix);
  out.member("sources", finding.sources);
  out.member("evidence", finding.evidence);
  write_facts(out, finding.facts);
  out.member("configurations", finding.configurations);
  if (finding.line) out.key("line").object([&] { write_line(out, *finding.line); });
  if (!finding.check.empty()) out.member("check", finding.check);
  if (!finding.waiver) return;
  out.key("waived").object([&] {
    out.member("severity", name(finding.waived_severity));
    out.member("reason", finding.waiver->reason);
    out.member("origin", finding.waiver->origin);
  });
}

void write_unchecked(JsonWriter& out, const Unchecked& entry) {
  if (!entry.rule.empty()) out.member("rule", entry.rule);
  out.member("stage", name(entry.stage));
  std::vector<std::string_view> missing(entry.missing.size());
  std::ranges::transform(entry.missing, missing.begin(), [](Fact fact) { return info(fact).name; });
  out.member("missing", missing);
}

void write_configuration(JsonWriter& out, const JudgedConfiguration& configuration) {
  out.member("command", configuration.command);
  if (!configuration.link.empty()) out.member("link", configuration.link);
  out.member("targets", configuration.targets);
  out.member("build", name(configuration.build));
  out.member("run", name(configuration.run));
  out.member("count", configuration.count);
  out.member("files", configuration.files);
  if (!configuration.source.empty()) out.member("source", configuration.source);
  write_facts(out, configuration.facts);
}

void write_pair(JsonWriter& out, const std::pair<JudgedConfiguration, std::string>& pair) {
  write_configuration(out, pair.first);
  out.member("cause", pair.second);
}

void write_rung(JsonWriter& out, const LadderStep& step) {
  out.member("rung", name(step.rung));
  out.member("broken", step.broken);
  out.member("detail", step.detail);
}

void write_device(JsonWriter& out, const JudgedDevice& device) {
  out.member("name", device_label(device.facts));
  out.member("usable", !device.broken);
  out.member("run", name(device.run));
  out.key("ladder").objects(ladder_of(device), write_rung);
  write_facts(out, device.facts);
}

void write_device_code(JsonWriter& out, const DeviceCode& code) {
  out.member("kind", code.kind);
  out.member("format", code.format);
  out.member("arch", code.arch);
  out.member("version", code.version);
  out.member("compressed", code.compressed);
  out.member("count", code.count);
  out.member("aspects", code.aspects);
}

void write_library(JsonWriter& out, const std::pair<std::string, std::string>& library) {
  out.member("name", library.first);
  out.member("path", library.second.empty() ? Json() : Json(library.second));
}

void write_program(JsonWriter& out, const Program& program) {
  out.member("path", program.facts.text(Fact::program_path));
  out.member("compilers", program.compilers);
  out.key("code").objects(program.code, write_device_code);
  out.key("libraries").objects(program.libraries, write_library);
  write_facts(out, program.facts);
}

void write_trial_run(JsonWriter& out, const Trial::Run& run) {
  out.member("device", run.device);
  out.member("outcome", run.outcome);
  out.member("detail", run.detail);
}

void write_trial(JsonWriter& out, const Trial& trial) {
  out.member("kernel", trial.kernel);
  out.member("built", trial.built);
  out.member("error", trial.error);
  out.key("runs").objects(trial.runs, write_trial_run);
}

void write_assumption(JsonWriter& out, const std::pair<std::string, size_t>& assumed) {
  out.member("assume", assumed.first);
  out.member("line", assumed.second);
}

void write_log(JsonWriter& out, const LogSummary& log) {
  out.member("conclusion", name(log.conclusion));
  out.member("lines", log.lines);
  out.key("first_error").objects(log.first_error, write_line);
  out.key("facts").objects(log.assumed, write_assumption);
}

void write_fix(JsonWriter& out, const Fix& fix) {
  out.member("argv", fix.argv());
  out.member("env", Json(fix.command.environment));
  out.member("changes", fix.changes);
  out.member("needs", fix.needs);
  out.member("gives_up", fix.gives_up);
  out.member("cmake", fix.cmake);
  out.member("modules", fix.modules);
  out.member("build", name(fix.build));
  out.member("run", name(fix.run));
  out.key("findings").objects(fix.left, write_finding);
  if (!fix.verified.empty()) out.member("verified", fix.verified);
}

void write_verdict(JsonWriter& out, const Verdict& verdict, const Inventory& inventory) {
  out.member("schema_version", size_t{k_verdict_version});
  out.member("status", name(verdict.status()));
  out.member("build", name(verdict.build));
  out.member("run", name(verdict.run));
  out.member("knowledge", edition_to_json(verdict.knowledge));
  out.key("findings").objects(verdict.findings, write_finding);
  out.key("unchecked").objects(verdict.unchecked, write_unchecked);
  out.key("unknown").objects(verdict.unknown, write_unchecked);
  out.key("configurations").objects(verdict.configurations, write_configuration);
  out.member("probes", to_json(inventory.probes));
  out.key("devices").objects(verdict.devices, write_device);
  if (verdict.program) out.key("program").object([&] { write_program(out, *verdict.program); });
  if (verdict.log) out.key("log").object([&] { write_log(out, *verdict.log); });
  if (const auto& remedies = verdict.remedies) {
    out.key("fixes").objects(remedies->fixes, write_fix);
    out.member("conflict", remedies->conflict);
  }
  if (!verdict.trials.empty()) out.key("kernels").objects(verdict.trials, write_trial);
  if (!verdict.notices.empty()) out.member("notices", verdict.notices);
  if (!verdict.whole_machine) return;
  out.key("pairs").objects(verdict.pairs, write_pair);
  if (inventory.probed) out.member("machine", to_json(inventory));
}

}  // namespace

std::string verdict_as_json_line(const Verdict& verdict, const Inventory& inventory) {
  JsonWriter out;
  out.object([&] { write_verdict(out, verdict, inventory); });
  return out.text();
}

Json verdict_to_json(const Verdict& verdict, const Inventory& inventory) {
  return Json::parse(verdict_as_json_line(verdict, inventory));
}

Json edition_to_json(const Edition& edition) { return {{"version", edition.version}, {"date", edition.date}}; }

Json fix_to_json(const Fix& fix) {
  JsonWriter out;
  out.object([&] { write_fix(out, fix); });
  return Json::parse(out.text());
}

Json rules_to_json(const std::vector<const Rule*>& rules) {
  Json list = Json::array();
  for (const Rule* rule : rules) list.push_back(Json::parse(rule->document));
  return {{"schema_version", 1}, {"rules", std::move(list)}};
}

}  // namespace syclcheck

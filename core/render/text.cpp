// A verdict for a terminal: the answer first, then each finding, then what was judged.
#include "core/render/fix_text.hpp"
#include "core/render/log_text.hpp"
#include "core/render/machine_text.hpp"
#include "core/render/phrases.hpp"
#include "core/render/render.hpp"
#include "core/render/run_text.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

void write_answer(const Verdict& verdict, Page& page) {
  const Status status = verdict.status();
  Style style = status == Status::incompatible ? Style::red : Style::green;
  if (status == Status::risky || status == Status::unknown) style = Style::yellow;
  page.line({{headline_of(verdict) + ":", style}, {" " + answer_of(verdict), Style::bold}});
  for (const auto& gap : gaps_of(verdict)) page.paragraph({}, {gap, Style::dim});
  for (const auto& notice : verdict.notices) page.paragraph({"notice: ", Style::yellow}, {notice});
}

// Without --verbose, the versions that the finding rests on, where they came from outside the command.
void write_facts(const Finding& finding, bool verbose, Page& page) {
  constexpr size_t k_most_shown = 3;
  size_t shown = 0;
  for (const auto& [fact, known] : finding.facts) {
    const bool read = known->origin.starts_with('/') || known->origin.starts_with("--") ||
                      contains(known->origin, "PATH") || known->origin.starts_with("line ");
    if (!verbose &&
        (!read || info(fact).name.starts_with("log.") || fact == Fact::compiler_family || shown == k_most_shown))
      continue;
    const std::string value = display(known->value);
    page.paragraph(
        {shown++ == 0 ? "  found: " : "         ", Style::dim},
        {std::string(info(fact).name) + " = " + (value.empty() ? "none" : value) + "  (" + known->origin + ")",
         Style::dim});
  }
}

void write_finding(const Finding& finding, const Verdict& verdict, bool verbose, Page& page) {
  Style style = finding.severity == Severity::error ? Style::red : Style::yellow;
  if (finding.severity == Severity::note) style = Style::bold;
  Strings numbers;
  for (const size_t index : finding.configurations) numbers.push_back("#" + std::to_string(index + 1));
  page.line();
  page.line({{label_of(finding), style},
             {" (" + std::string(name(finding.stage)) + ") " + finding.rule, Style::bold},
             {verdict.configurations.size() > 1 && !numbers.empty() ? "  in " + join(numbers, " ") : "", Style::dim}});
  if (finding.line) write_log_line(*finding.line, page);
  page.paragraph({"  "}, {finding.cause});
  // The fixes that follow speak for errors and warnings, but not for notes.
  if (verdict.remedies && !verdict.remedies->fixes.empty() && finding.severity != Severity::note && !verbose) return;
  page.paragraph({"  fix:   ", Style::green}, {finding.fix});
  if (!finding.check.empty()) page.paragraph({"  check: ", Style::green}, {finding.check});
  if (finding.waiver) page.paragraph({"  why:   ", Style::yellow}, {waiver_note(*finding.waiver)});
  if (finding.severity == Severity::note && !verbose) return;
  write_facts(finding, verbose, page);
  for (const auto& source : finding.sources) {
    page.line({{"  see:   " + source, Style::dim}});
    if (!verbose) break;
  }
}

void write_toolchain(const JudgedConfiguration& configuration, Page& page) {
  std::vector<std::vector<Span>> rows;
  for (const auto& [part, value, place] : toolchain_of(configuration)) {
    rows.push_back({{part, Style::dim}, {value}, {place, Style::dim}});
  }
  rows.push_back({{"targets", Style::dim}, {join(configuration.targets, ", ")}});
  page.table(rows);
}

void write_configurations(const Verdict& verdict, Page& page) {
  size_t number = 0;
  for (const auto& configuration : verdict.configurations) {
    page.line();
    if (!configuration.files.empty()) {
      const std::string more = configuration.count > configuration.files.size() ? ", ..." : "";
      page.line({{"#" + std::to_string(++number) + " ", Style::bold},
                 result_span(configuration.build),
                 {"  " + std::to_string(configuration.count) +
                  (configuration.count == 1 ? " command: " : " commands: ") + join(configuration.files, ", ") + more}});
      page.line({{"  compile   " + quote_words(configuration.command), Style::dim}});
      if (!configuration.link.empty()) page.line({{"  link      " + quote_words(configuration.link), Style::dim}});
    }
    write_toolchain(configuration, page);
  }
}

void write_unchecked(const Verdict& verdict, bool verbose, Page& page) {
  if (verdict.unchecked.empty() || (verdict.build == Result::fails && !verbose)) return;
  page.line();
  Strings all;
  std::vector<std::vector<Span>> rows;
  for (const auto& entry : verdict.unchecked) {
    Strings names;
    for (const Fact fact : entry.missing) {
      names.emplace_back(info(fact).name);
      add_once(all, info(fact).name);
    }
    rows.push_back({{entry.rule}, {join(names, ", "), Style::dim}});
  }
  const std::string count = std::to_string(rows.size()) + (rows.size() == 1 ? " rule" : " rules");
  page.paragraph({}, {count + " not checked, for lack of " + join(all, ", ") + ".", Style::dim});
  if (verbose) page.table(rows);
}

}  // namespace

std::string verdict_to_text(const Verdict& verdict, const Inventory& inventory, const RenderOptions& options) {
  Page page(options.colour);
  write_answer(verdict, page);
  if (verdict.whole_machine) write_best_pairs(verdict, page);
  for (const auto& finding : verdict.findings) write_finding(finding, verdict, options.verbose, page);
  if (verdict.whole_machine) {
    write_machine(verdict, inventory, page);
  } else if (verdict.remedies) {
    write_remedies(*verdict.remedies, page);
  } else {
    write_configurations(verdict, page);
  }
  if (verdict.log) write_log(*verdict.log, options.verbose, page);
  write_program(verdict, options.verbose, page);
  write_trials(verdict, page);
  if (verdict.whole_machine || verdict.program || options.verbose) write_ladders(verdict, page);
  write_troubled_probes(inventory, page);
  write_unchecked(verdict, options.verbose, page);
  page.line();
  page.line({{"Judged by " + verdict.knowledge.label() + ".", Style::dim}});
  return page.text();
}

}  // namespace syclcheck

// JUnit XML, in the form that both Ant's schema and Jenkins's accept: two test cases, build and run, per configuration.
#include "core/render/phrases.hpp"
#include "core/render/render.hpp"
#include "core/util/clock.hpp"
#include "core/util/shell.hpp"

namespace syclcheck {
namespace {

// For text and attributes alike.
std::string escaped(std::string_view text) {
  Strings lines = split(text, "\n");
  for (auto& line : lines) line = printable(line);
  std::string result = join(lines, "\n");
  for (const auto& [from, to] :
       {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\uFFFE", "?"}, {"\uFFFF", "?"}}) {
    result = replace_all(result, from, to);
  }
  return result;
}

std::string attribute(const char* key, std::string_view value) {
  return std::string(" ") + key + "=\"" + escaped(value) + "\"";
}

std::string describe(const Finding& finding) {
  return label_of(finding) + " " + finding.rule + ": " + finding.cause + "\nfix: " + finding.fix + "\n" +
         (finding.waiver ? "why: " + waiver_note(*finding.waiver) + "\n" : "") + "see: " + join(finding.sources, " ") +
         "\n";
}

class Suite {
 public:
  Suite(const Verdict& verdict, bool strict) : m_verdict(verdict), m_strict(strict) {}

  // A finding that names no configuration is about all of them.
  void add_case(const JudgedConfiguration& configuration, size_t index, Stage stage) {
    const Result result = stage == Stage::build ? configuration.build : configuration.run;
    const Finding* first = nullptr;
    std::string details;
    for (const auto& finding : m_verdict.findings) {
      if (finding.stage != stage || finding.severity == Severity::note ||
          !(finding.configurations.empty() || has(finding.configurations, index)))
        continue;
      if (first == nullptr) first = &finding;
      details += describe(finding);
    }
    const std::string step = configuration.link.empty() ? "" : ", linked by " + quote_words(configuration.link);
    m_cases += "    <testcase" + attribute("name", quote_words(configuration.command) + step) +
               attribute("classname", "syclcheck." + std::string(name(stage))) + " time=\"0\">";
    const std::string gaps = join(gaps_of(m_verdict), " ");
    const bool doubtful =
        first != nullptr || ((stage == Stage::build || m_verdict.program) && result == Result::unknown);
    if (result == Result::fails || (m_strict && doubtful)) {
      ++m_failures;
      m_cases += "<failure" + attribute("type", first != nullptr ? first->rule : "unknown") +
                 attribute("message", first != nullptr ? first->cause : gaps) + ">" + escaped(details) + "</failure>";
    } else if (result == Result::unknown) {
      ++m_skipped;
      m_cases += "<skipped" + attribute("message", gaps.empty() ? "Not judged." : gaps) + "/>";
    }
    m_cases += "</testcase>\n";
    ++m_tests;
  }

  std::string text() const {
    std::string output = std::string(name(m_verdict.status())) + ": " + answer_of(m_verdict) + "\n";
    for (const auto& finding : m_verdict.findings) output += describe(finding);
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
           R"(  <testsuite name="syclcheck" package="syclcheck" id="0" hostname="localhost" errors="0" time="0")" +
           attribute("timestamp", iso_time(time_now()).substr(0, 19)) + attribute("tests", std::to_string(m_tests)) +
           attribute("failures", std::to_string(m_failures)) + attribute("skipped", std::to_string(m_skipped)) +
           ">\n    <properties><property name=\"status\"" + attribute("value", name(m_verdict.status())) +
           "/><property name=\"knowledge\"" + attribute("value", m_verdict.knowledge.version) +
           "/><property name=\"knowledge-date\"" + attribute("value", m_verdict.knowledge.date) + "/></properties>\n" +
           m_cases + "    <system-out>" + escaped(output) + "</system-out>\n    <system-err>" +
           escaped(join(m_verdict.notices, "\n")) + "</system-err>\n  </testsuite>\n</testsuites>\n";
  }

 private:
  const Verdict& m_verdict;
  bool m_strict;
  std::string m_cases;
  size_t m_tests = 0;
  size_t m_failures = 0;
  size_t m_skipped = 0;
};

}  // namespace

std::string verdict_to_junit(const Verdict& verdict, const RenderOptions& options) {
  Suite suite(verdict, options.strict);
  for (size_t index = 0; index < verdict.configurations.size(); ++index) {
    for (const Stage stage : {Stage::build, Stage::run}) suite.add_case(verdict.configurations[index], index, stage);
  }
  if (verdict.program)
    suite.add_case({{verdict.program->facts.text(Fact::program_path)}, {}, {}, {}, Result::ok, verdict.run}, 0,
                   Stage::run);
  if (verdict.log) {
    for (const Stage stage : {Stage::build, Stage::run})
      suite.add_case({{"explain", verdict.log->name}, {}, {}, {}, verdict.build, verdict.run}, 0, stage);
  }
  return suite.text();
}

}  // namespace syclcheck

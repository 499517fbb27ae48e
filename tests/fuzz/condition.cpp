// One test such as `cuda.version >= 12`; or, if it has several lines, a TOML file of knowledge.
#include "core/knowledge/condition.hpp"

#include <nlohmann/json.hpp>

#include "core/knowledge/source.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

const FactSet& all_known() {
  static const FactSet k_facts = every_fact();
  return k_facts;
}

void check_condition(const Json& document) {
  const Condition condition = Condition::parse(document);
  const Condition opposite = Condition::parse(Json{{"not", document}});
  static const FactSet k_none;
  for (const FactSet* facts : {&k_none, &sample_machine().compilers.front(), &all_known()}) {
    const Truth result = condition.evaluate(*facts);
    require(opposite.evaluate(*facts) == negate(result), "`not` turns a condition round");
    std::vector<Fact> reasons;
    condition.explain(*facts, reasons);
    require(result != Truth::unknown || !reasons.empty(), "an undecided condition names what it lacks");
  }
}

}  // namespace

void try_condition(std::string_view input) {
  // TOML has made sure that a test is UTF-8.
  if (!contains(input, "\n")) return check_condition(printable(input));
  const Document document = read_document(input, "site.toml");
  Knowledge knowledge;
  knowledge.add({document});
  for (const auto& rule : knowledge.rules()) {
    if (rule.when) check_condition(Json::parse(document.body)["when"]);
    rule.detail->cause.render(all_known());
    rule.detail->fix.render({});
  }
  FactSet facts = sample_machine().cuda.front();
  knowledge.complete(facts);
  knowledge.match(facts);
  require(facts.text(Fact::cuda_version) == "13.0.88", "a table never replaces a known fact");
}

Strings condition_seeds() {
  return {"cuda.version >= 12.4",
          "gcc.version <= $cuda.max_gcc",
          "not compiler.family in dpcpp, icpx",
          "flags.switches has -m32 -g",
          "not known os.name",
          "flags.debug",
          R"toml(schema_version = 1
id = "site"
title = "T"
severity = "error"
stage = "build"
evidence = "reported"
when.all = ["flags.debug", { any = ["cuda.version < 12", { not = "os.name == $compiler.family" }] }]
warning_when = "known gcc.version"
cause = "CUDA {cuda.version}."
fix = [{ when = "flags.debug", text = "Drop -g." }, "Ask."]
sources = ["https://example.org/policy"]
signatures = ['ptxas fatal.*(?P<arch_name>sm_\d+)(?: is| was) not (defined|known)']
)toml",
          R"toml(schema_version = 1
id = "site"
title = "T"
sources = ["https://example.org/policy"]
columns = ["cuda.version", "cuda.max_gcc", "cuda.default_arch"]
rows = [["12.0..12.2.139", "12", "sm_52"], ["13..", "15..", "sm_75"]]
)toml"};
}

}  // namespace syclcheck::fuzz

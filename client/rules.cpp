// `syclcheck rules`: browse the knowledge.
#include <nlohmann/json.hpp>

#include "client/inputs.hpp"
#include "client/remote.hpp"
#include "client/subcommands.hpp"
#include "core/knowledge/source.hpp"
#include "core/render/json.hpp"
#include "core/render/rules_text.hpp"
#include "core/util/error.hpp"

namespace syclcheck {
namespace {

Knowledge fetch_rules(const Invocation& invocation, const Machine& machine) {
  const Json answer = ask_daemon(invocation, machine.environment(), "/v1/rules", nullptr);
  std::vector<Document> documents;
  for (const auto& rule : Field(&answer, "")["rules"].items(k_most_json_values)) {
    documents.push_back(check_document(rule.json(), invocation.server));
  }
  Knowledge knowledge;
  knowledge.add(documents);
  return knowledge;
}

std::vector<const Rule*> search(const Knowledge& knowledge, const Strings& words) {
  std::vector<const Rule*> found;
  for (const auto& rule : knowledge.rules()) {
    const std::string text =
        lower(join({rule.id, rule.detail->title, rule.detail->cause.source(), rule.detail->fix.source()}, " "));
    if (std::ranges::all_of(words, [&](const auto& word) { return contains(text, lower(word)); }))
      found.push_back(&rule);
  }
  std::ranges::sort(found, {}, &Rule::id);
  if (found.empty()) {
    const std::string wanted = join(words, " ");
    throw InputError("no rule matches '" + printable(wanted) + "'." + suggestion(wanted, knowledge.rule_ids()));
  }
  return found;
}

}  // namespace

Reply run_rules(const Invocation& invocation, Machine& machine) {
  if (invocation.list_facts) {
    if (invocation.format != Format::text) throw InputError("--facts prints text only");
    return {facts_to_text(invocation.colour)};
  }
  Strings words = invocation.words;
  const std::string verb = words.empty() ? "" : words.front();
  if (one_of(verb, {"list", "show", "test", "bundle", "update"})) words.erase(words.begin());
  if (!invocation.output.empty() && verb != "bundle") throw InputError("-o is for `rules bundle`");
  if (verb == "update") return run_rules_update(invocation, words, machine);
  if (one_of(verb, {"test", "bundle"}) && !invocation.server.empty())
    throw InputError("rules " + verb + " works on this machine's files, and takes no --server");
  if (verb == "test") return run_rules_test(invocation, words, machine);
  if (verb == "bundle") return run_rules_bundle(invocation, words, machine);
  const Knowledge knowledge =
      invocation.server.empty() ? load_knowledge(invocation, machine) : fetch_rules(invocation, machine);
  const Rule* named = words.size() == 1 ? knowledge.find_rule(lower(words.front())) : nullptr;
  const std::vector<const Rule*> rules = named != nullptr ? std::vector{named} : search(knowledge, words);
  if (invocation.format == Format::json) return {dump_json(rules_to_json(rules)) + "\n"};
  return {named != nullptr ? rule_to_text(*named, invocation.colour) : rule_list_to_text(rules, invocation.colour)};
}

}  // namespace syclcheck

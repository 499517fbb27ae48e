#include "core/knowledge/knowledge.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/knowledge/log_pattern.hpp"
#include "core/util/error.hpp"

namespace syclcheck {

namespace {

[[noreturn]] void refuse_taken(const std::string& id) { throw InputError("the id '" + id + "' is already taken"); }

}  // namespace

Edition parse_edition(const Json& body) { return {body.at("knowledge_version"), body.at("date")}; }

bool Knowledge::is_rule(const std::string& id) const {
  return m_places.contains(id) || std::ranges::binary_search(m_log_rule_ids, id);
}

void Knowledge::add_rule(const Json& body, const Document& document) {
  Rule rule = Rule::parse(body, document.deferred());
  if (is_rule(rule.id)) refuse_taken(rule.id);
  m_places.emplace(rule.id, m_rules.size());
  rule.document = document.head();
  m_rules.push_back(std::move(rule));
}

// A rule is large, so each is moved only once.
void Knowledge::sort_rules() {
  std::vector<size_t*> places;
  places.reserve(m_places.size());
  for (auto& entry : m_places) places.push_back(&entry.second);
  std::ranges::stable_sort(places, {}, [&](const size_t* place) { return m_rules[*place].step; });
  std::vector<Rule> sorted;
  sorted.reserve(places.size());
  for (size_t* place : places) sorted.push_back(std::move(m_rules[std::exchange(*place, sorted.size())]));
  m_rules = std::move(sorted);
}

void Knowledge::add(const std::vector<Document>& documents) {
  std::vector<Table> tables;
  std::vector<Clue> clues;
  m_rules.reserve(m_rules.size() + documents.size());
  for (const auto& document : documents) {
    const std::string& kind = document.kind;
    try {
      const Json body = Json::parse(document.head());
      if (kind == "edition") {
        if (!m_edition.version.empty())
          throw InputError("it is a part of a whole knowledge: name that folder with --knowledge, not with --rules");
        m_edition = parse_edition(body);
      } else if (kind == "triggers") {
        m_triggers = body;
      } else if (kind == "log-rule-ids") {
        m_log_rule_ids = body;
        std::ranges::sort(m_log_rule_ids);
      } else if (kind == "clues") {
        std::ranges::transform(body["clues"], std::back_inserter(clues), Clue::parse);
      } else if (kind.ends_with("rule")) {
        add_rule(body, document);
      } else {
        const std::string id = body["id"];
        const auto same_id = [&](const Table& table) { return table.id() == id; };
        if (std::ranges::any_of(m_tables, same_id) || std::ranges::any_of(tables, same_id)) refuse_taken(id);
        tables.push_back(Table::parse(body, document.deferred()));
      }
    } catch (const InputError& error) {
      throw InputError(printable(document.source) + ": " + error.what());
    }
  }
  m_clues.insert(m_clues.begin(), clues.begin(), clues.end());
  m_tables.insert(m_tables.begin(), std::make_move_iterator(tables.begin()), std::make_move_iterator(tables.end()));
  sort_rules();
  for (const auto& rule : m_rules) {
    for (const auto& id : rule.supersedes) {
      if (is_rule(id)) continue;
      throw InputError("the rule " + rule.id + " supersedes '" + id + "', which does not exist." +
                       suggestion(id, rule_ids()));
    }
  }
}

const Rule* Knowledge::find_rule(std::string_view id) const {
  const auto found = m_places.find(id);
  return found == m_places.end() ? nullptr : &m_rules[found->second];
}

Strings Knowledge::rule_ids() const {
  Strings ids;
  for (const auto& rule : m_rules) ids.push_back(rule.id);
  append(ids, m_log_rule_ids);
  std::ranges::sort(ids);
  return ids;
}

Strings Knowledge::triggers(const std::string& pattern) const {
  const auto found = m_triggers.find(pattern);
  return found != m_triggers.end() ? found->second : find_triggers(pattern);
}

Strings Knowledge::projects() const {
  Strings names;
  for (const auto& table : m_tables) {
    if (!table.project().empty()) add_once(names, table.project());
  }
  return names;
}

const Table& Knowledge::table(std::string_view id) const {
  const auto found = std::ranges::find(m_tables, id, &Table::id);
  return m_tables.at(static_cast<size_t>(found - m_tables.begin()));
}

void Knowledge::complete(FactSet& facts) const {
  std::vector<const Table*> waiting;
  waiting.reserve(m_tables.size());
  for (const auto& table : m_tables) {
    if (!table.has_several_keys()) waiting.push_back(&table);
  }
  while (std::erase_if(waiting, [&](const Table* table) { return table->apply(facts); }) > 0) {
  }
}

void Knowledge::match(FactSet& facts) const {
  for (const auto& table : m_tables) {
    if (table.has_several_keys()) table.apply(facts);
  }
}

}  // namespace syclcheck

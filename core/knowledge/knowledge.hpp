#pragma once

#include "core/knowledge/clue.hpp"
#include "core/knowledge/edition.hpp"
#include "core/knowledge/rule.hpp"
#include "core/knowledge/table.hpp"

namespace syclcheck {

// A file of the knowledge as JSON text that has passed its schema.
struct Document {
  // "edition", "rule" or "table"; for what verdicts do not need, "log-rule", "log-table", "clues" or "triggers"; in the
  // place of all rules and tables, for verdicts alone, "verdict-rule", "verdict-table" and "log-rule-ids".
  std::string kind;
  std::string source;  // Its file, for messages.
  std::string body;    // One line. In a "verdict-" kind a second follows, which is read only when it is needed.

  std::string_view head() const { return std::string_view(body).substr(0, body.find('\n')); }
  std::string deferred() const { return body.substr(std::min(head().size() + 1, body.size())); }
};

Edition parse_edition(const Json& body);

// The rules and tables that verdicts come from.
class Knowledge {
 public:
  // Throws InputError, naming the file, for a bad document or an id that is taken. Tables and clues that are added
  // later are asked first, so a site can correct ours.
  void add(const std::vector<Document>& documents);

  const Edition& edition() const { return m_edition; }
  // In order of step, then id.
  const std::vector<Rule>& rules() const { return m_rules; }
  const Rule* find_rule(std::string_view id) const;
  // Also of those that only logs need, where they were left out.
  Strings rule_ids() const;
  Strings projects() const;

  const std::vector<Clue>& clues() const { return m_clues; }
  // As find_triggers(), which the build has done beforehand for the patterns of db/.
  Strings triggers(const std::string& pattern) const;

  // Throws std::out_of_range if the table is not there.
  const Table& table(std::string_view id) const;
  const std::vector<Table>& tables() const { return m_tables; }

  // Adds every fact that follows from `facts` through the tables. A known fact is never replaced.
  void complete(FactSet& facts) const;
  // The same through the tables with several keys, for a configuration that is otherwise whole.
  void match(FactSet& facts) const;

 private:
  void add_rule(const Json& body, const Document& document);
  void sort_rules();
  bool is_rule(const std::string& id) const;

  Edition m_edition;
  std::vector<Rule> m_rules;
  std::map<std::string, size_t, std::less<>> m_places;  // In m_rules, by id.
  std::vector<Table> m_tables;
  std::vector<Clue> m_clues;
  std::map<std::string, Strings> m_triggers;
  Strings m_log_rule_ids;  // Sorted.
};

}  // namespace syclcheck

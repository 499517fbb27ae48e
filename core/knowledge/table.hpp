#pragma once

#include <unordered_map>

#include "core/knowledge/condition.hpp"
#include "core/util/lazy.hpp"

namespace syclcheck {

// A regular relation: from one fact, the key, to others. schemas/table.schema.json describes the fields.
class Table {
 public:
  // `document` has passed the schema. Throws InputError for what a schema cannot see.
  // With `deferred`, the rows are in that text, which has been checked before.
  static Table parse(const Json& document, std::string deferred = {});

  const std::string& id() const { return m_id; }
  // The project that it describes for --for; empty if none.
  const std::string& project() const { return m_project; }
  // Every word that a table with a text key has a row for.
  Strings keys() const;
  Fact key() const { return m_key; }
  bool has_several_keys() const { return m_several_keys; }

  // The facts for a key. A vague version may match several rows: then versions widen to cover them all, and other
  // facts are kept only where the rows agree.
  FactSet look_up(const Value& key) const;

  // Adds to `facts` what the table knows and they do not. True if its key was at hand. With several keys, a row counts
  // only if each surely matches, and an earlier row stands before a later one.
  bool apply(FactSet& facts) const;

  // A cell in a key's column.
  struct Key {
    Fact fact{};
    bool may_be_unknown = false;
    VersionRange versions;
    Strings words;
  };

  struct Row {
    std::vector<Key> keys;  // Without the empty cells, which match anything.
    FactSet facts;
  };
  const std::vector<Row>& rows() const { return m_rows->all; }

 private:
  struct Rows {
    std::vector<Row> all;
    // If every row's first key is a text: the rows that have each word there, in order.
    std::unordered_map<std::string, std::vector<size_t>> by_word;
    std::vector<size_t> unindexed;  // Otherwise, every row.

    void index(Fact key);
    std::span<const size_t> that_may_match(const Value& key) const;
  };

  std::string m_id;
  std::string m_project;
  Condition m_when;
  Fact m_key{};
  bool m_several_keys = false;
  Lazy<Rows> m_rows;
};

}  // namespace syclcheck

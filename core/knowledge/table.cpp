#include "core/knowledge/table.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/facts/snapshot.hpp"
#include "core/util/error.hpp"

namespace syclcheck {
namespace {

VersionRange cover(const VersionRange& a, const VersionRange& b) {
  // Of two upper bounds that agree as far as they go, the shorter one reaches further.
  const size_t common = std::min(a.high.size(), b.high.size());
  const Version high =
      a.high.prefix(common) == b.high.prefix(common) ? a.high.prefix(common) : std::max(a.high, b.high);
  return {std::min(a.low, b.low), common == 0 ? Version() : high};
}

FactSet common_facts(const FactSet& a, const FactSet& b) {
  FactSet common;
  for (const auto& [fact, known] : a) {
    const FactValue* other = b.find(fact);
    if (other == nullptr) continue;
    if (known->value == other->value) {
      common.copy(fact, a, fact);
    } else if (info(fact).type == FactType::version) {
      common.set_version(fact, cover(a.version(fact), b.version(fact)).text(), known->origin);
    }
  }
  return common;
}

bool surely_matches(const Table::Key& key, const FactSet& facts) {
  const FactValue* known = facts.find(key.fact);
  if (known == nullptr) return key.may_be_unknown;
  const auto* version = std::get_if<VersionRange>(&known->value);
  return version != nullptr ? lies_in(*version, key.versions) == Truth::yes
                            : has(key.words, std::get<std::string>(known->value));
}

std::vector<Table::Key> parse_columns(const Json& names, size_t keys) {
  if (keys >= names.size()) throw InputError("[keys] must leave a column for what the table says");
  std::vector<Table::Key> columns;
  for (const auto& column : names) {
    const auto& text = column.get_ref<const std::string&>();
    const bool is_key = columns.size() < keys;
    const bool optional = is_key && keys > 1 && text.ends_with('?');
    columns.push_back({fact_named(std::string_view(text).substr(0, text.size() - (optional ? 1 : 0))), optional});
    if (is_key && !has(std::array{FactType::version, FactType::text}, info(columns.back().fact).type))
      throw InputError("the key '" + text + "' must be a version or a text");
  }
  return columns;
}

Table::Row parse_row(const Json& cells, const std::vector<Table::Key>& columns, size_t keys, const std::string& where,
                     const std::string& origin) {
  if (cells.size() != columns.size())
    throw InputError(where + " must have " + std::to_string(columns.size()) + " cells");
  Table::Row row;
  for (size_t i = 0; i < columns.size(); ++i) {
    const bool is_only_key = i == 0 && keys == 1;
    if (cells[i].is_string() && cells[i].get_ref<const std::string&>().empty() && !is_only_key) continue;
    const Fact fact = columns[i].fact;
    Value value = value_from_json(fact, cells[i], where + " " + std::string(info(fact).name));
    if (i >= keys) {
      row.facts.set(fact, std::move(value), origin);
      continue;
    }
    Table::Key& key = row.keys.emplace_back(columns[i]);
    if (const auto* versions = std::get_if<VersionRange>(&value)) key.versions = *versions;
    if (const auto* words = std::get_if<std::string>(&value)) key.words = split(*words, " ");
  }
  return row;
}

}  // namespace

void Table::Rows::index(Fact key) {
  const auto has_word = [&](const Row& row) { return !row.keys.empty() && row.keys.front().fact == key; };
  if (info(key).type != FactType::text || !std::ranges::all_of(all, has_word)) {
    unindexed.resize(all.size());
    std::iota(unindexed.begin(), unindexed.end(), size_t{0});
    return;
  }
  for (size_t i = 0; i < all.size(); ++i) {
    for (const auto& word : all[i].keys.front().words) by_word[word].push_back(i);
  }
}

std::span<const size_t> Table::Rows::that_may_match(const Value& key) const {
  const auto found = by_word.empty() ? by_word.end() : by_word.find(std::get<std::string>(key));
  return found != by_word.end() ? found->second : unindexed;
}

Table Table::parse(const Json& document, std::string deferred) {
  Table table;
  table.m_id = document["id"];
  table.m_project = document.value("project", "");
  if (document.contains("when")) table.m_when = Condition::parse(document["when"]);
  const size_t keys = document.value("keys", size_t{1});
  const std::vector<Key> columns = parse_columns(document["columns"], keys);
  table.m_key = columns.front().fact;
  table.m_several_keys = keys > 1;
  const auto parse_rows = [columns, keys, origin = "the table " + table.m_id](const Json& list) {
    Rows rows;
    rows.all.reserve(list.size());
    for (const auto& cells : list)
      rows.all.push_back(parse_row(cells, columns, keys, "rows[" + std::to_string(rows.all.size()) + "]", origin));
    rows.index(columns.front().fact);
    return rows;
  };
  table.m_rows =
      deferred.empty()
          ? Lazy(parse_rows(document["rows"]))
          : Lazy<Rows>([parse_rows, text = std::move(deferred)] { return parse_rows(Json::parse(text)["rows"]); });
  return table;
}

Strings Table::keys() const {
  Strings keys;
  for (const auto& row : rows()) {
    if (!row.keys.empty()) append(keys, row.keys.front().words);
  }
  return keys;
}

FactSet Table::look_up(const Value& key) const {
  const auto* version = std::get_if<VersionRange>(&key);
  std::optional<FactSet> found;
  const Rows& rows = *m_rows;
  for (const size_t index : rows.that_may_match(key)) {
    const Row& row = rows.all[index];
    if (version == nullptr || lies_in(*version, row.keys.at(0).versions) != Truth::no)
      found = found ? common_facts(*found, row.facts) : row.facts;
  }
  return found.value_or(FactSet());
}

bool Table::apply(FactSet& facts) const {
  const FactValue* key = facts.find(m_key);
  if (key == nullptr || m_when.evaluate(facts) != Truth::yes) return false;
  if (!m_several_keys) {
    facts.fill_from(look_up(key->value));
    return true;
  }
  const Rows& rows = *m_rows;
  for (const size_t index : rows.that_may_match(key->value)) {
    const Row& row = rows.all[index];
    if (std::all_of(row.keys.begin() + (rows.by_word.empty() ? 0 : 1), row.keys.end(),
                    [&](const Key& one) { return surely_matches(one, facts); }))
      facts.fill_from(row.facts);
  }
  return true;
}

}  // namespace syclcheck

#include "core/facts/fact_set.hpp"

#include <gtest/gtest.h>

#include <random>

namespace syclcheck {
namespace {

using Origins = std::map<Fact, std::string>;

void set_anything(Fact fact, const std::string& origin, FactSet& facts) {
  const std::array<Value, 4> values{true, std::string(), VersionRange(), Strings()};
  facts.set(fact, values.at(static_cast<size_t>(info(fact).type)), origin);
}

void expect_same(const FactSet& facts, const Origins& model) {
  std::vector<Origins::value_type> listed;
  for (const auto& [fact, known] : facts) listed.emplace_back(fact, known->origin);
  ASSERT_TRUE(std::ranges::equal(listed, model));
  for (const auto& one : all_facts())
    ASSERT_EQ(facts.origin(one.fact), model.contains(one.fact) ? model.at(one.fact) : "");
}

TEST(FactSet, BehavesAsAMap) {
  std::mt19937 random(1);
  std::array<FactSet, 2> sets;
  std::array<Origins, 2> models;
  for (int step = 0; step < 3000; ++step) {
    const size_t own = random() % 2;
    const Fact fact = all_facts()[random() % k_fact_count].fact;
    const auto action = random() % 40;
    if (action == 0) {
      sets[own].override_with(sets[1 - own]);
      for (const auto& [other, origin] : models[1 - own]) models[own][other] = origin;
    } else if (action == 1) {
      sets[own].fill_from(sets[1 - own]);
      models[own].insert(models[1 - own].begin(), models[1 - own].end());
    } else if (action < 5) {
      const auto group = info(fact).name.substr(0, 1);
      sets[own].erase_group(group);
      std::erase_if(models[own], [&](const auto& entry) { return info(entry.first).name.starts_with(group); });
    } else if (action < 12) {
      sets[own].erase(fact);
      models[own].erase(fact);
    } else {
      set_anything(fact, models[own][fact] = std::to_string(step), sets[own]);
    }
    ASSERT_NO_FATAL_FAILURE(expect_same(sets[own], models[own])) << "step " << step;
  }
}

}  // namespace
}  // namespace syclcheck

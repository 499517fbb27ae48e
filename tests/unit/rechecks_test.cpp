#include "core/probe/rechecks.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "core/probe/cache.hpp"

namespace syclcheck {
namespace {

namespace fs = std::filesystem;

class Rechecks : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(m_home.data()), nullptr);
    m_home = fs::canonical(m_home);
    fs::create_directory(tree());
  }
  void TearDown() override { fs::remove_all(m_home); }

  std::string tree() const { return m_home + "/tree"; }
  Cache cache() const { return Cache({{"HOME", m_home}}); }
  void settle() const {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(13));
    } while (changed_just_now(tree()));
  }
  void watch(Aspect aspect, const std::string& path) { m_seen[subject_of(aspect, path)] = observe(aspect, path); }

  size_t draw(size_t count) { return m_random() % count; }
  std::string any_path() {
    std::string path = tree();
    for (size_t steps = 1 + draw(3); steps > 0; --steps) path += draw(2) == 0 ? "/a" : "/b";
    return path;
  }
  // Many cannot be done, which is as good a case as any.
  void change_something() {
    const std::string path = any_path();
    std::error_code ignored;
    const size_t way = draw(8);
    if (way < 2) fs::create_directories(path, ignored);
    if (way == 2) std::ofstream(path, std::ios::app) << "more";
    if (way == 3) fs::remove_all(path, ignored);
    if (way == 4) fs::create_symlink(any_path(), path, ignored);
    if (way == 5) fs::permissions(path, fs::perms::owner_all, ignored);
    if (way < 6) return;
    const std::string moved = any_path();
    fs::rename(path, moved, ignored);
    if (way == 7) fs::create_symlink(moved, path, ignored);
  }

  std::string m_home = testing::TempDir() + "rechecks-XXXXXX";
  Dependencies m_seen;
  std::mt19937 m_random{9};
};

TEST_F(Rechecks, OneLookAtAFolderStandsForItsNames) {
  fs::create_directory(tree() + "/include");
  for (const char* name : {"/icpx", "/lib/gcc", "/include"}) watch(Aspect::presence, tree() + name);
  settle();
  const auto plan = plan_rechecks(m_seen);
  ASSERT_EQ(plan.size(), 1);
  EXPECT_EQ(plan[0].subject, subject_of(Aspect::identity, tree()));

  cache().store("question", "answer", m_seen);
  std::ofstream(tree() + "/a.o") << "of no concern";
  Dependencies adopted;
  EXPECT_EQ(cache().find("question", &adopted), "answer");
  EXPECT_EQ(adopted, m_seen);
  fs::create_directories(tree() + "/lib/gcc");
  EXPECT_EQ(cache().find("question"), std::nullopt);
}

TEST_F(Rechecks, AFolderOfTheKernelVouchesForNothing) {
  for (const char* name : {"/proc", "/proc/absent-driver", "/proc/absent-device"}) watch(Aspect::identity, name);
  EXPECT_EQ(plan_rechecks(m_seen).size(), 3);
}

TEST_F(Rechecks, AnAnswerIsKeptExactlyWhileAllThatItRestsOnHolds) {
  constexpr std::array k_aspects{Aspect::identity, Aspect::kind, Aspect::presence, Aspect::real_path, Aspect::content};
  std::array<size_t, 2> outcomes{};
  for (int round = 0; round < 60; ++round) {
    for (int changes = 0; changes < 4; ++changes) change_something();
    settle();
    std::vector<Dependencies> bases;
    while (bases.size() < 20) {
      m_seen.clear();
      for (size_t count = 2 + draw(4); count > 0; --count) watch(k_aspects.at(draw(k_aspects.size())), any_path());
      cache().store(std::to_string(bases.size()), "answer", m_seen);
      bases.push_back(m_seen);
    }
    std::vector<bool> was_kept(bases.size());
    // Two questions may share a slot.
    for (size_t i = 0; i < bases.size(); ++i) was_kept[i] = cache().find(std::to_string(i)).has_value();
    change_something();
    change_something();
    for (size_t i = 0; i < bases.size(); ++i) {
      if (!was_kept[i]) continue;
      const bool holds = still_hold(bases[i]);
      ASSERT_EQ(cache().find(std::to_string(i)).has_value(), holds) << "round " << round << ", question " << i;
      ++outcomes.at(holds ? 1 : 0);
    }
  }
  EXPECT_GT(std::ranges::min(outcomes), 100);
}

}  // namespace
}  // namespace syclcheck

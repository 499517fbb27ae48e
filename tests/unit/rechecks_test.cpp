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
      std::this_thread::sleep_for(std::chrono::milliseconds(15));
    } while (changed_just_now(tree()));
  }
  void watch(Aspect aspect, const std::string& path) { m_seen[subject_of(aspect, path)] = observe(aspect, path); }

  // Folders come before what is in them.
  Strings paths() const {
    Strings all{tree() + "/a", tree() + "/b"};
    for (size_t folder = 0; folder < 6; ++folder) append(all, {all[folder] + "/a", all[folder] + "/b"});
    return all;
  }
  std::string any_path() { return paths().at(m_random() % paths().size()); }
  // Here and in `change`, what cannot be done is left undone.
  void plant() {
    fs::remove_all(tree());
    fs::create_directory(tree());
    for (const auto& path : paths()) {
      const bool is_leaf = path.size() == paths().back().size();
      const auto kind = m_random() % (is_leaf ? 4 : 10);
      if (kind == 0) std::ofstream(path) << "text";
      if (kind == 1) fs::create_symlink(any_path(), path, m_ignored);
      if (kind > 2) fs::create_directory(path, m_ignored);
    }
    settle();
  }
  void change(const std::string& path) {
    const auto way = m_random() % 6;
    if (way == 0) fs::create_directories(path, m_ignored);
    if (way == 1) std::ofstream(path, std::ios::app) << "more";
    if (way == 2) fs::remove_all(path, m_ignored);
    if (way == 3) fs::create_symlink(any_path(), path, m_ignored);
    if (way == 4) fs::permissions(path, fs::perms::owner_all, m_ignored);
    if (way == 5) {
      fs::rename(path, path + "-moved", m_ignored);
      fs::create_symlink(path + "-moved", path, m_ignored);
    }
  }

  std::error_code m_ignored;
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

  cache().store({"question"}, "answer", m_seen);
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
  std::array<size_t, 2> outcomes{};
  for (int round = 0; round < 25; ++round) {
    plant();
    std::map<std::string, Dependencies> bases;
    for (const auto& path : paths()) {
      for (const Aspect aspect : {Aspect::identity, Aspect::kind, Aspect::presence, Aspect::real_path}) {
        m_seen.clear();
        watch(aspect, path);
        // With a second name, the folder is asked to vouch.
        watch(Aspect::presence, path + "-never");
        cache().store({subject_of(aspect, path)}, "answer", m_seen);
        bases[subject_of(aspect, path)] = m_seen;
      }
    }
    // Two questions may share a slot.
    std::erase_if(bases, [&](const auto& basis) { return !cache().find(basis.first); });
    for (int changes = 0; changes < 6; ++changes) {
      change(any_path());
      for (const auto& [question, basis] : bases) {
        const bool holds = still_hold(basis);
        ASSERT_EQ(cache().find(question).has_value(), holds) << "round " << round << ": " << question;
        ++outcomes.at(holds ? 1 : 0);
      }
    }
  }
  EXPECT_GT(std::ranges::min(outcomes), 500);
}

}  // namespace
}  // namespace syclcheck

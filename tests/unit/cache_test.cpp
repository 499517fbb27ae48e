#include "core/probe/cache.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace syclcheck {
namespace {

TEST(Cache, AnEntryThatIsCutShortOrChangedAnywhereIsNotUsed) {
  std::string home = testing::TempDir() + "cache-XXXXXX";
  ASSERT_NE(mkdtemp(home.data()), nullptr);
  const Cache cache({{"HOME", home}});
  cache.store({"question"}, "answer", {{"k" + home, "folder"}, {"k" + home + "/absent", ""}});
  ASSERT_EQ(cache.find("question"), "answer");
  EXPECT_EQ(cache.find("another question"), std::nullopt);

  const auto path = std::filesystem::directory_iterator(home + "/.cache/syclcheck")->path();
  std::ostringstream whole;
  whole << std::ifstream(path).rdbuf();
  for (size_t at = 0; at < whole.str().size(); ++at) {
    std::ofstream(path) << whole.str().substr(0, at);
    ASSERT_EQ(cache.find("question"), std::nullopt) << "cut at " << at;
    std::string changed = whole.str();
    changed[at] ^= 1;
    std::ofstream(path) << changed;
    ASSERT_EQ(cache.find("question"), std::nullopt) << "changed at " << at;
  }
  std::filesystem::remove_all(home);
}

}  // namespace
}  // namespace syclcheck

// The fuzz targets on their seeds, and on each input that once broke a reader.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/probe/elf/sycl_images.hpp"
#include "core/util/error.hpp"
#include "core/util/toml.hpp"
#include "tests/fuzz/made_up_elf.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

// A seed that is refused would leave the fuzzer to find its own way in.
TEST(Fuzz, EachTargetAcceptsItsSeeds) {
  for (const auto& target : targets()) {
    for (const auto& seed : target.seeds()) {
      SCOPED_TRACE(std::string(target.name) + ": " + printable(seed));
      EXPECT_NO_THROW(target.read(seed));
    }
  }
}

std::vector<DeviceCode> sycl_images_in(const std::string& program) {
  return read_sycl_images(ElfFile(MemoryFile(program).path()));
}

TEST(Fuzz, ASyclImageIsReadWhereverItsSectionsLie) {
  constexpr std::uint64_t k_last_page = ~std::uint64_t{4095};
  for (std::uint64_t base = k_last_page; base != 0; base += 8) {
    // The list of images ends at the last byte of the address space, among other places.
    const auto found = sycl_images_in(made_up_program("amdgcn", offload_bundle(), base - 1));
    EXPECT_LE(found.size(), 1U);
  }
  const auto found = sycl_images_in(made_up_program("amdgcn", offload_bundle(), k_last_page));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].arch, "gfx90a");
  EXPECT_EQ(found[0].aspects, (std::set<std::string>{"fp16", "fp64"}));
}

TEST(Fuzz, TheSearchForADescriptorEndsWithTheAddressSpace) {
  EXPECT_TRUE(sycl_images_in(made_up_program("", "code", ~std::uint64_t{4095})).empty());
}

TEST(Fuzz, NegationsDoNotFillTheStack) {
  std::string test = "not";
  for (int i = 0; i < 100'000; ++i) test += " not not";
  EXPECT_EQ(Condition::parse(test + " flags.debug").evaluate(every_fact()), Truth::no);
}

TEST(Fuzz, ATableHeaderWithoutAKeyIsRefused) {
  for (const char* text : {"[\\a]\n", "[.a]\n", "[[=]]\n"})
    EXPECT_FALSE(target_named("condition").accepts(text)) << text;
}

TEST(Fuzz, AnAccentedLetterIsNoSpace) {
  EXPECT_EQ(parse_toml("a = \"\"\"x \\\n \u00e9\"\"\"", "")["a"], "x \u00e9");
  EXPECT_THROW(parse_toml("\u00e9 = 1", ""), InputError);
  EXPECT_THROW(parse_toml("a\u0487 = 1", ""), InputError);
}

// Neither an argument, a request nor a response file can hold one, but a fix would repeat it.
TEST(Fuzz, ACommandWithANulIsNotTried) {
  using namespace std::string_view_literals;
  EXPECT_TRUE(target_named("command").accepts("icpx -La -fsycl"));
  EXPECT_FALSE(target_named("command").accepts("icpx -L\0a -fsycl"sv));
}

TEST(Fuzz, AnArchitecturesFeaturesAreWords) {
  using namespace std::string_view_literals;
  EXPECT_TRUE(target_named("version").accepts("device=gfx90a:sramecc+:xnack-"));
  EXPECT_FALSE(target_named("version").accepts("device=gfx90a:xn\0ack-"sv));
}

}  // namespace
}  // namespace syclcheck::fuzz

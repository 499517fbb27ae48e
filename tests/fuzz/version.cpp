// Words: versions and ranges, which are compared with each other, or values of --assume and --for.
#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/knowledge/device_names.hpp"
#include "core/util/shell.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

void check_spelling(const VersionRange& range) {
  require(VersionRange::parse(range.text()) == range, "a range is read back unchanged");
  for (size_t count = 1; count <= range.low.size(); ++count) {
    const Version prefix = range.low.prefix(count);
    require(prefix.size() == count && prefix[count - 1] == range.low[count - 1], "a prefix has the first numbers");
    require(lies_in(VersionRange::exactly(range.low), VersionRange::exactly(prefix)) == Truth::yes,
            "a version lies in its prefix");
  }
}

void check_comparisons(const VersionRange& value, const VersionRange& bound, const VersionRange& narrower) {
  using enum Comparison;
  const bool is_within = narrower.is_exact() && lies_in(narrower, value) == Truth::yes;
  for (const auto& [one, opposite] : {std::pair(less, at_least), {greater, at_most}, {equal, unequal}}) {
    const Truth result = compare(value, one, bound);
    require(result == negate(compare(value, opposite, bound)), "opposite comparisons disagree");
    require(!is_within || result == Truth::unknown || compare(narrower, one, bound) != negate(result),
            "knowing a version better never turns an answer round");
  }
}

void judge_assumed(const Strings& words, size_t choice) {
  Assumptions assumed;
  FactSet project;
  for (const auto& word : words) {
    if (contains(word, "=")) assumed.add(word);
    if (!contains(word, "=")) project = parse_project(word, built_in_knowledge().projects());
  }
  const Inventory nothing;
  const World world{built_in_knowledge(), nothing, name_devices(assumed, built_in_knowledge()), project};
  require_rendering(judge_machine(world), nothing, choice);
}

}  // namespace

void try_version(std::string_view input) {
  const Strings words = split_words(input);
  if (contains(input, "=")) return judge_assumed(words, input.size());
  std::vector<VersionRange> ranges;
  for (const auto& word : words) {
    const auto range = VersionRange::parse(word);
    if (!range) throw InputError("it is not a version");
    check_spelling(ranges.emplace_back(*range));
  }
  for (size_t i = 2; i < ranges.size(); ++i) check_comparisons(ranges[i - 2], ranges[i - 1], ranges[i]);
}

Strings version_seeds() {
  return {"compiler=icpx@2025.3.2 cuda=12.8 device=sm_90 nvidia-driver=570.86.10 gromacs@2024.1",
          "compiler=dpcpp@nightly-2022-06-30 llvm=15 rocm=6.2.4 device=gfx90a:xnack- os=ubuntu@22.04",
          "compiler=nvcc@v12.4.1 os=windows msvc=1929 'device=RTX 4090' device=10de:2684 llama.cpp@b4500",
          "compiler=acpp intel-driver=1.3.29735+20 level-zero=1.24 kernel=6.8.0-45-generic glibc=2.36-9 gcc=13",
          "12.4..12.6 12.5 12.4.131",
          "13.. ..11 13.0.88 13 2022-06-30 2022-06",
          "4294967295.0.0.0.0.01 0 1.2..1"};
}

}  // namespace syclcheck::fuzz

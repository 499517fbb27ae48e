// A log, plain or gzipped.
#include <nlohmann/json.hpp>

#include "core/explain/explain.hpp"
#include "core/explain/log_file.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

// The scanner works in blocks of 512 KiB, whose edges a short input never meets.
Excerpt scan_across_blocks(std::string_view input, const LogPatterns& patterns) {
  LogScanner scanner(patterns);
  const size_t half = input.size() / 2;
  scanner.feed(std::string((size_t{1} << 19) - std::min<size_t>(half, 4096), '\n'));
  scanner.feed(input.substr(0, half));
  scanner.feed(input.substr(half));
  return scanner.finish();
}

}  // namespace

void try_log(std::string_view input) {
  static const LogPatterns k_patterns(built_in_knowledge());
  constexpr size_t k_most_unpacked = size_t{1} << 20;
  const Excerpt excerpt = input.size() % 64 == 0
                              ? scan_across_blocks(input, k_patterns)
                              : scan_log(MemoryFile(input).descriptor(), "the log", k_patterns,
                                         std::chrono::steady_clock::time_point::max(), k_most_unpacked)
                                    .excerpt;
  size_t previous = 1;
  for (const auto& line : excerpt.lines) {
    require(previous <= line.number && line.number <= excerpt.length, "lines are numbered in order, within the log");
    previous = line.number;
  }
  const Inventory nothing;
  const Verdict verdict = explain({built_in_knowledge(), nothing}, read_excerpt(excerpt, k_patterns));
  require(verdict.log && verdict.log->lines == excerpt.length, "an explanation says how long its log is");
  require_rendering(verdict, nothing, input.size());
}

Strings log_seeds() {
  Strings seeds{
      "2025-01-02T03:04:05.678Z [1/9] icpx -fsycl -fsycl-targets=nvptx64-nvidia-cuda a.cpp\r\n"
      "\x1b[1;31mptxas fatal   : Value 'sm_50' is not defined for option 'gpu-name'\x1b[0m\r\n"
      "\x1b]0;title\x07 10%\r 20%\nninja: build stopped: subcommand failed.\n"};
  for (const auto& example : rule_examples()) {
    if (example.contains("log")) add_once(seeds, example["log"].get<std::string>());
  }
  return seeds;
}

}  // namespace syclcheck::fuzz

// What libFuzzer calls. It passes over the options that begin with two dashes, which are ours:
//   --list           prints the targets
//   --target=NAME    chooses one
//   --seeds=FOLDER   first writes its seeds there
#include <fstream>
#include <iostream>

#include "tests/fuzz/targets.hpp"

namespace {

const syclcheck::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the message of an uncaught exception is all that is needed here.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace syclcheck;
  std::string_view name;
  std::string folder;
  for (std::string_view word : std::span(*argv, static_cast<size_t>(*argc))) {
    if (word == "--list") {
      for (const auto& target : fuzz::targets()) std::cout << target.name << '\n';
      std::exit(0);
    }
    if (consume(word, "--target=")) name = word;
    if (consume(word, "--seeds=")) folder = word;
  }
  chosen = &fuzz::target_named(name);
  const Strings seeds = chosen->seeds();
  for (size_t i = 0; i < seeds.size() && !folder.empty(); ++i)
    std::ofstream(folder + "/seed-" + std::to_string(i)) << seeds[i];
  // Loading the knowledge must not count as the first input's time.
  chosen->accepts(seeds.front());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  chosen->accepts({data, size});
  return 0;
}

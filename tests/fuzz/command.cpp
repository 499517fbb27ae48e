// A command line or a compilation database. After each form feed come a file's name, a newline and its content.
#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/command/build_tree.hpp"
#include "core/command/job_json.hpp"
#include "core/fix/search.hpp"
#include "core/util/shell.hpp"
#include "tests/fuzz/properties.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/fuzz/targets.hpp"

namespace syclcheck::fuzz {
namespace {

std::vector<Job> jobs_in(std::string_view input) {
  const ReadFile read_file = [&](const std::string& path) -> std::optional<std::string> {
    const std::string heading = "\f" + path + "\n";
    const size_t start = input.find(heading);
    if (start == std::string_view::npos) return std::nullopt;
    const auto rest = input.substr(start + heading.size());
    return std::string(rest.substr(0, rest.find('\f')));
  };
  std::string text(input.substr(0, input.find('\f')));
  if (text.starts_with('[')) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fmemopen(text.data(), text.size(), "r"), std::fclose);
    return read_build_tree(file.get(), "/work/compile_commands.json", read_file);
  }
  if (has(text, '\0')) throw InputError("no real command holds a NUL");
  const Strings words = split_words(text);
  require(split_words(quote_words(words)) == words, "quoted words are read back unchanged");
  Job job{read_command(words, "/work", read_file)};
  if (job.command.program.empty()) throw InputError("there is no compiler");
  return {job};
}

}  // namespace

void try_command(std::string_view input) {
  const std::vector<Job> jobs = jobs_in(input);
  const Json sent = jobs_to_json(jobs);
  if (contains(dump_json(sent, -1), R"(\u0000)")) throw InputError("no real command holds a NUL");
  require_accepted([&] { require(read_jobs({&sent, "jobs"}).size() == jobs.size(), "every job reaches a daemon"); });
  // A compiler that the machine lacks is judged by its name only where nothing was probed.
  static const Inventory k_nothing;
  const Inventory& inventory =
      find_compiler(sample_machine(), jobs[0].command.program) != nullptr ? sample_machine() : k_nothing;
  const World world{built_in_knowledge(), inventory};
  Verdict verdict = judge(world, jobs);
  // The search takes as long as dozens of verdicts.
  if (input.size() % 32 == 0 && !jobs[0].link) {
    verdict.remedies = find_fixes({&world, 1}, jobs[0], {});
    for (const auto& fix : verdict.remedies->fixes) require(fix.build != Result::fails, "a fix builds");
  }
  require_rendering(verdict, inventory, input.size());
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a seed has several lines.
Strings command_seeds() {
  Strings seeds{
      "A=1 env -u B ccache icpx @a.rsp 'a b.cpp' -D\"X=\\\"y\\\"\" \\\n -c\f/work/a.rsp\n# flags\n-fsycl "
      "@b\f/work/b\n-O2",
      "NVCC_APPEND_FLAGS=-arch=sm_90 nvcc --options-file a,b x.cu\f/work/a\n-gencode "
      "arch=compute_80,code=[sm_80,compute_80]",
      R"([{"directory": "/work", "file": "a.cpp", "arguments": ["icpx", "-fsycl", "-c", "a.cpp", "-o", "a.o"]},
          {"command": ": && cd sub && ar qc l.a ../a.o && g++ l.a -o app"}])",
      R"([{"command": "icpx -fsycl -c a.cpp -o CMakeFiles/a.dir/a.o"}])"
      "\f/work/CMakeFiles/a.dir/link.txt\nicpx CMakeFiles/a.dir/a.o -o a\n",
      R"([{"command": "icpx -fsycl -fsycl-targets=nvidia_gpu_sm_80 -c a.cpp"}])"
      "\f/work/build.ninja\ncxx = icpx\ninclude rules.ninja\nbuild a$ b: CXX_LINKER a.o | x\n  FLAGS = -fsycl $\n  "
      "-O2\n"
      "\f/work/rules.ninja\nrule CXX_LINKER\n  command = ${cxx} $FLAGS @r -o $out\n  rspfile = r\n  rspfile_content = "
      "$in\n"};
  for (const auto& example : rule_examples()) {
    if (example.contains("command")) add_once(seeds, example["command"].get<std::string>());
  }
  return seeds;
}
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace syclcheck::fuzz

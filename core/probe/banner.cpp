// Tells compilers apart by what they print.
#include "core/probe/interview.hpp"
#include "core/util/pattern.hpp"

namespace syclcheck {
namespace {

void read_clang_banner(std::string_view output, const std::string& origin, FactSet& compiler) {
  const std::string llvm = capture(output, R"(clang version (\d+\.\d+\.\d+))");
  compiler.set_version(Fact::compiler_llvm, llvm, origin);
  compiler.set_text(Fact::compiler_commit, capture(output, R"(clang version .* ([0-9a-f]{8,40})\))"), origin);
  const std::string heading = capture(output, R"(^(?:Intel SYCL|DPC\+\+) compiler (.*)build based on:)");
  if (!heading.empty() || matches(output, R"(clang version \S*(?:dpcpp|.*intel/llvm))")) {
    compiler.set(Fact::compiler_family, "dpcpp", origin);
    compiler.set_version(Fact::compiler_date, capture(heading, R"(Nightly (\d{4}-\d\d-\d\d))"), origin);
    // A pre-release carries the number of a release that may be older than it is.
    compiler.set_version(Fact::compiler_version, capture(heading, R"(^(\d+\.\d+\.\d+) (?:release )?$)"), origin);
  } else if (const std::string hip = capture(output, R"(^HIP version: (\d+\.\d+))"); !hip.empty()) {
    compiler.set(Fact::compiler_family, "hipcc", origin);
    compiler.set_version(Fact::compiler_version, hip, origin);
  } else {
    compiler.set(Fact::compiler_family, "clang", origin);
    compiler.set_version(Fact::compiler_version, llvm, origin);
  }
}

}  // namespace

FactSet read_banner(std::string_view output, const std::string& origin) {
  FactSet compiler;
  const auto identify = [&](const char* family, const std::string& version) {
    compiler.set(Fact::compiler_family, family, origin);
    compiler.set_version(Fact::compiler_version, version, origin);
  };
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return contains(output, phrase); });
  };
  if (says({" compilation driver], Copyright", "__HIPSYCL__", "__ADAPTIVECPP__", "nor meaningful for AdaptiveCpp"})) {
    identify("acpp", capture(output, R"((?:AdaptiveCpp|hipSYCL|Open SYCL) version: (\d+\.\d+\.\d+))"));
  } else if (says({"Intel(R) oneAPI DPC++"})) {
    identify("icpx", capture(output, R"(oneAPI DPC\+\+\S* Compiler \D*(\d{4}(?:\.\d+)+))"));
  } else if (says({" fatal   : ", ": NVIDIA (R)", "#$ _NVVM_BRANCH_"})) {
    // It signs its messages with whatever name it was started by.
    identify("nvcc", capture(output, R"(Cuda compilation tools, release [\d.]+, V([\d.]+))"));
  } else if (says({"clang version "})) {
    read_clang_banner(output, origin, compiler);
  } else if (const std::string gcc = capture(output, R"(^gcc version (\d+(?:\.\d+)+))"); !gcc.empty()) {
    identify("gcc", gcc);
  } else if (says({"Free Software Foundation"}) && matches(output, R"(\A\S*(?:\+\+|cc)\S* \()")) {
    identify("gcc", capture(output, R"(\) (\d+(?:\.\d+)+))"));
  }
  return compiler;
}

CompilerReport report_of(const ProcessResult& result, const std::string& origin) {
  CompilerReport report;
  report.record = {"compiler", result.outcome, origin, result.problem};
  report.broke_down = result.outcome != Outcome::found;
  if (report.broke_down) return report;
  report.compiler = read_banner(result.output, origin);
  if (!report.compiler.knows(Fact::compiler_family)) {
    constexpr size_t k_longest_quote = 200;
    const std::string first_line = capture(result.output, R"(^\s*(\S.*))").substr(0, k_longest_quote);
    report.record.outcome = Outcome::failed;
    report.record.detail = "is not a compiler that syclcheck knows: it ended with status " +
                           std::to_string(result.exit_status) + " and printed " +
                           (first_line.empty() ? "nothing" : "\"" + std::string(trim(first_line)) + "\"");
  }
  return report;
}

}  // namespace syclcheck

#include "core/render/phrases.hpp"

namespace syclcheck {
namespace {

// What to say of a primary fact that is missing, and how to supply it.
std::string lack_of(Fact fact) {
  switch (fact) {
    case Fact::compiler_family:
      return "the compiler is not known (--assume compiler=...)";
    case Fact::compiler_version:
      return "the compiler's version is not known (--assume compiler=NAME@VERSION)";
    case Fact::cuda_version:
      return "the CUDA toolkit is not known (--assume cuda=...)";
    case Fact::rocm_version:
      return "ROCm's version is not known (--assume rocm=...)";
    case Fact::device_arch:
      return "there is no usable GPU to judge it against (--assume device=... or device=cpu, or --run-on a snapshot)";
    case Fact::nvidia_cuda:
      return "the NVIDIA driver is not known (--assume nvidia-driver=...)";
    case Fact::intel_build:
      return "Intel's GPU driver is not known (--assume intel-driver=...)";
    case Fact::runtime_libsycl:
      return "the SYCL runtime there is not known (--assume compiler=..., or a snapshot)";
    case Fact::image_all:
      return "it uses SYCL and holds no device code: inspect the library or plugin that has its kernels";
    case Fact::image_fits:
      return "it is not known whether the device can load this code";
    default:
      return "some of the flags could not be read";
  }
}

std::string answer_about_log(const Verdict& verdict) {
  switch (verdict.log->conclusion) {
    case Conclusion::toolchain: {
      const auto& findings = verdict.findings;
      const bool open = findings.size() > 1 && findings[0].line->number == findings[1].line->number;
      return open
                 ? "The cause is in the toolchain. The log leaves it open which of these it is; the likeliest is first."
                 : "The cause is in the toolchain.";
    }
    case Conclusion::not_toolchain:
      return "The cause is not in the toolchain.";
    case Conclusion::not_known:
      return "The cause is not one that syclcheck knows.";
    case Conclusion::no_failure:
      break;
  }
  return verdict.log->lines == 0 ? "The log is empty." : "The log shows no failure.";
}

}  // namespace

std::string answer_of(const Verdict& verdict) {
  if (verdict.log) return answer_about_log(verdict);
  std::string answer = "It will build.";
  if (verdict.build == Result::fails) answer = "It will not build.";
  if (verdict.build == Result::unknown) answer = "Cannot tell whether it will build.";
  if (verdict.build == Result::risky) answer = "It may fail to build.";
  if (verdict.build != Result::fails && verdict.run == Result::fails) answer += " It will not run.";
  if (verdict.run == Result::risky) answer += " It may fail when it runs.";
  if (verdict.run == Result::ok) answer += " It will run.";
  if (verdict.program)
    answer = verdict.run == Result::unknown ? "Cannot tell whether it will run." : answer.substr(answer.find('.') + 2);
  const bool waived =
      std::ranges::any_of(verdict.findings, [](const Finding& f) { return f.waived_severity != Severity::note; });
  if (waived && verdict.status() != Status::incompatible)
    answer += " That holds only if what is waived does not apply.";
  return answer;
}

Strings gaps_of(const Verdict& verdict) {
  Strings gaps;
  for (const auto& [rule, stage, missing] : verdict.unknown) {
    if (stage == Stage::run && verdict.run != Result::unknown) continue;
    Strings lacks;
    for (const Fact fact : missing) lacks.push_back(lack_of(fact));
    gaps.push_back((stage == Stage::build ? "Build not judged: " : "Run not judged: ") + join(lacks, "; ") + ".");
  }
  return gaps;
}

std::string headline_of(const Verdict& verdict) {
  return std::string(verdict.log ? name(verdict.log->conclusion) : name(verdict.status()));
}

std::string label_of(const Finding& finding) {
  return finding.waiver ? "waived " + std::string(name(finding.waived_severity)) : std::string(name(finding.severity));
}

std::string waiver_note(const Waiver& waiver) { return waiver.reason + " (" + waiver.origin + ")"; }

std::string markdown_text(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>|&#~$!", {&c, 1})) result += '\\';
    result += c;
  }
  return result;
}

std::vector<ToolchainPart> toolchain_of(const JudgedConfiguration& configuration) {
  const FactSet& facts = configuration.facts;
  const auto place = [&](Fact path, Fact version) {
    return facts.knows(path) ? facts.text(path) : facts.origin(version);
  };
  const std::string why_cuda = facts.knows(Fact::cuda_path) ? " (" + facts.origin(Fact::cuda_path) + ")" : "";
  std::vector<ToolchainPart> parts{
      {"compiler", facts.text(Fact::compiler_label), place(Fact::compiler_path, Fact::compiler_family)},
      {"host", facts.text(Fact::host_label), ""},
      {"GCC", facts.text(Fact::gcc_version), place(Fact::gcc_path, Fact::gcc_version)},
      {"CUDA", facts.text(Fact::cuda_version), place(Fact::cuda_path, Fact::cuda_version) + why_cuda},
      {"ROCm", facts.text(Fact::rocm_version), place(Fact::rocm_path, Fact::rocm_version)}};
  if (facts.knows(Fact::lab_built)) {
    const std::string devices = facts.text(Fact::lab_ran_on);
    parts.push_back(
        {"lab", devices.empty() ? "built" : "ran on " + devices, "with these releases, in syclcheck's lab"});
  }
  std::erase_if(parts, [](const ToolchainPart& part) { return part.value.empty(); });
  return parts;
}

}  // namespace syclcheck

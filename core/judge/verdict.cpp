#include "core/judge/verdict.hpp"

#include <array>

namespace syclcheck {

std::string_view name(Result result) {
  return std::to_array<std::string_view>({"ok", "risky", "unknown", "fails"}).at(static_cast<size_t>(result));
}

std::string_view name(Status status) {
  return std::to_array<std::string_view>({"validated", "compatible", "risky", "incompatible", "unknown"})
      .at(static_cast<size_t>(status));
}

std::string_view name(Conclusion conclusion) {
  return std::to_array<std::string_view>({"toolchain", "not-toolchain", "not-known", "no-failure"})
      .at(static_cast<size_t>(conclusion));
}

Strings Fix::argv() const {
  Strings words = command.launchers;
  words.push_back(command.program);
  append(words, command.arguments);
  return words;
}

Status Verdict::status() const {
  if (build == Result::fails || run == Result::fails) return Status::incompatible;
  if (build == Result::unknown || (program && run == Result::unknown)) return Status::unknown;
  const bool warned = std::ranges::any_of(findings, [](const Finding& f) { return f.severity == Severity::warning; });
  if (warned) return Status::risky;
  return validated ? Status::validated : Status::compatible;
}

void Verdict::add(Finding finding) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& other) {
    return other.rule == finding.rule && other.cause == finding.cause && other.severity == finding.severity;
  });
  if (same != findings.end()) {
    for (const size_t index : finding.configurations) {
      if (!has(same->configurations, index)) same->configurations.push_back(index);
    }
    return;
  }
  const auto rank = [](const Finding& f) { return std::tuple(f.severity, !f.waiver, f.step); };
  const auto place = std::ranges::upper_bound(findings, rank(finding), {}, rank);
  findings.insert(place, std::move(finding));
}

void Verdict::add(const JudgedDevice& device) {
  const auto identity = [](const JudgedDevice& one) {
    Strings parts;
    for (const Fact fact : {Fact::device_name, Fact::device_arch, Fact::device_pci_address, Fact::device_indices})
      parts.push_back(one.facts.text(fact));
    return parts;
  };
  const auto same = std::ranges::find(devices, identity(device), identity);
  if (same == devices.end()) {
    devices.push_back(device);
  } else if (device.run > same->run) {
    *same = device;
  }
}

void Verdict::merge(const Verdict& other) {
  const bool first = configurations.empty();
  const size_t offset = configurations.size();
  for (Finding finding : other.findings) {
    for (size_t& index : finding.configurations) index += offset;
    add(std::move(finding));
  }
  for (const auto& entry : other.unchecked) add_unchecked(unchecked, entry);
  for (const auto& entry : other.unknown) add_unchecked(unknown, entry);
  for (const auto& device : other.devices) add(device);
  configurations.insert(configurations.end(), other.configurations.begin(), other.configurations.end());
  if (knowledge.version.empty()) knowledge = other.knowledge;
  build = std::max(build, other.build);
  run = first ? other.run : std::max(run, other.run);
  validated = other.validated && (first || validated);
}

const Finding* find_finding(const std::vector<Finding>& findings, const std::string& rule) {
  const auto found = std::ranges::find(findings, rule, &Finding::rule);
  return found == findings.end() ? nullptr : &*found;
}

void add_unchecked(std::vector<Unchecked>& list, const Unchecked& entry) {
  const auto same = std::ranges::find_if(
      list, [&](const Unchecked& other) { return other.rule == entry.rule && other.stage == entry.stage; });
  if (same == list.end()) {
    list.push_back(entry);
    return;
  }
  for (const Fact fact : entry.missing) {
    if (!has(same->missing, fact)) same->missing.push_back(fact);
  }
}

}  // namespace syclcheck

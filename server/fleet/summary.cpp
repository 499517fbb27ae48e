#include "server/fleet/summary.hpp"

#include <nlohmann/json.hpp>

#include "core/render/ladder.hpp"
#include "core/util/checksum.hpp"

namespace syclcheck {
namespace {

// One for each compiler and toolkit series: the best, where several are installed.
std::vector<Summary::Pair> pairs_of(const Verdict& machine) {
  std::map<std::pair<std::string, std::string>, Result> best;
  for (const auto& [pair, cause] : machine.pairs) {
    std::string toolkit = toolkit_label(pair.facts);
    toolkit = toolkit.substr(0, toolkit.find('.', toolkit.find('.') + 1));
    const std::string target = join(pair.targets, " ");
    if (toolkit.empty()) toolkit = target == "spirv" ? "SPIR-V" : target == "generic" ? "generic" : "no toolkit";
    const Result result = std::max(pair.build, pair.run == Result::unknown ? Result::ok : pair.run);
    Result& kept = best.try_emplace({pair.facts.text(Fact::compiler_label), toolkit}, result).first->second;
    kept = std::min(kept, result);
  }
  std::vector<Summary::Pair> pairs;
  pairs.reserve(best.size());
  for (const auto& [names, result] : best) pairs.push_back({names.first, names.second, result});
  return pairs;
}

}  // namespace

Strings compiler_stamps(const Inventory& inventory) {
  Strings stamps;
  for (const auto& compiler : inventory.compilers) add_once(stamps, compiler.text(Fact::compiler_stamp));
  return stamps;
}

std::string group_of(const Summary& summary) {
  std::string identity = dump_json(summary.facets, -1) + std::string(name(summary.status));
  for (const auto& finding : summary.findings) identity += " " + finding.rule;
  return sha256(identity).substr(0, 10);
}

Summary summarise_assessment(const Inventory& inventory, const Assessment& assessment) {
  Summary summary{assessment.status(), {}, facets_of(inventory), pairs_of(assessment.machine)};
  for (const Finding* finding : assessment.troubles())
    summary.findings.push_back({finding->rule, finding->severity, finding->cause});
  for (const auto& build : assessment.builds) summary.builds.push_back({build_label(build), build.status()});
  summary.stamps = compiler_stamps(inventory);
  summary.group = group_of(summary);
  return summary;
}

Json troubles_to_json(const std::vector<Summary::Trouble>& findings) {
  Json list = Json::array();
  for (const auto& [rule, severity, cause] : findings)
    list.push_back({{"rule", rule}, {"severity", name(severity)}, {"cause", cause}});
  return list;
}

std::vector<Summary::Trouble> troubles_only_in(const Summary& a, const Summary& b) {
  std::vector<Summary::Trouble> only = a.findings;
  std::erase_if(only, [&](const Summary::Trouble& one) {
    return std::ranges::any_of(
        b.findings, [&](const auto& other) { return one.rule == other.rule && one.severity == other.severity; });
  });
  return only;
}

std::string summary_to_text(const Summary& summary) {
  Json pairs = Json::array();
  for (const auto& [compiler, toolkit, result] : summary.pairs)
    pairs.push_back({{"compiler", compiler}, {"toolkit", toolkit}, {"result", name(result)}});
  Json builds = Json::array();
  for (const auto& [command, status] : summary.builds)
    builds.push_back({{"command", command}, {"status", name(status)}});
  return dump_json({{"status", name(summary.status)},
                    {"findings", troubles_to_json(summary.findings)},
                    {"facets", summary.facets},
                    {"pairs", pairs},
                    {"builds", builds},
                    {"stamps", summary.stamps}},
                   -1);
}

Summary summary_from_text(const std::string& text) {
  const Json document = Json::parse(text);
  const Field root(&document, "a stored summary");
  Summary summary{root["status"].choice(Status::unknown), {}, document.at("facets")};
  for (const auto& one : root["findings"].items(SIZE_MAX))
    summary.findings.push_back(
        {one["rule"].text(), one["severity"].choice(Severity::note), one["cause"].text(SIZE_MAX)});
  for (const auto& one : root["pairs"].items(SIZE_MAX))
    summary.pairs.push_back(
        {one["compiler"].text(SIZE_MAX), one["toolkit"].text(), one["result"].choice(Result::fails)});
  for (const auto& one : root["builds"].items(SIZE_MAX))
    summary.builds.push_back({one["command"].text(SIZE_MAX), one["status"].choice(Status::unknown)});
  summary.stamps = root["stamps"].texts(SIZE_MAX);
  summary.group = group_of(summary);
  return summary;
}

}  // namespace syclcheck

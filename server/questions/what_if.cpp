// What would break or heal if the selected hosts got another driver, toolkit or compiler.
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/knowledge/device_names.hpp"
#include "server/questions/host_filter.hpp"
#include "server/questions/questions.hpp"
#include "server/verdict/question.hpp"

namespace syclcheck {
namespace {

constexpr auto k_effects =
    std::to_array<std::string_view>({"breaks", "worsens", "heals", "improves", "unchanged", "not_applicable"});
constexpr size_t k_unchanged = 4;

// A rollout reaches only the hosts that have such a part, or the GPU that it is for.
bool concerns(const std::string& assignment, const Inventory& inventory, const Summary& summary) {
  const auto has_gpu = [&](const char* vendor) {
    return std::ranges::any_of(inventory.runtime.devices,
                               [&](const FactSet& device) { return device.text(Fact::device_vendor) == vendor; });
  };
  const auto has_facet = [&](const char* facet, const char* title) {
    return std::ranges::any_of(summary.facets.at(facet), [&](const auto& label) { return label.starts_with(title); });
  };
  const std::string key = lower(trim(assignment.substr(0, assignment.find('='))));
  if (key == "nvidia-driver") return has_facet("drivers", "NVIDIA") || has_gpu("nvidia");
  if (key == "cuda") return has_facet("toolkits", "CUDA") || has_gpu("nvidia");
  if (key == "rocm") return has_facet("toolkits", "ROCm") || has_gpu("amd");
  return !one_of(key, {"intel-driver", "level-zero"}) || has_facet("drivers", "Intel") || has_gpu("intel");
}

size_t effect_of(Status from, Status to) {
  const auto weight = [](Status status) { return std::max(gravity(status), gravity(Status::compatible)); };
  if (weight(to) > weight(from)) return to == Status::incompatible ? 0 : 1;
  if (weight(to) < weight(from)) return from == Status::incompatible && to != Status::unknown ? 2 : 3;
  return k_unchanged;
}

// NOLINTNEXTLINE(bugprone-exception-escape): moving a Json does not throw.
struct Forecast {
  size_t effect = k_unchanged + 1;
  Json outcome;
};

// One build that breaks counts, even on a host that is broken already.
Forecast forecast_of(const Summary& before, const Summary& after) {
  Forecast forecast{effect_of(before.status, after.status)};
  Json builds = Json::array();
  for (size_t i = 0; i < std::min(before.builds.size(), after.builds.size()); ++i) {
    const size_t effect = effect_of(before.builds[i].status, after.builds[i].status);
    forecast.effect = std::min(forecast.effect, effect);
    if (effect != k_unchanged)
      builds.push_back({{"command", before.builds[i].command},
                        {"from", name(before.builds[i].status)},
                        {"to", name(after.builds[i].status)}});
  }
  forecast.outcome = {{"effect", k_effects.at(forecast.effect)},
                      {"from", name(before.status)},
                      {"to", name(after.status)},
                      {"builds", builds},
                      {"findings_gained", troubles_to_json(troubles_only_in(after, before))},
                      {"findings_lost", troubles_to_json(troubles_only_in(before, after))}};
  return forecast;
}

// The gravest first, and of those the widest. Cohorts with the same outcome are told as one.
Json outcomes_to_json(const std::vector<Forecast>& forecasts, const std::vector<Cohort>& cohorts, size_t most_hosts) {
  std::map<std::string, std::pair<const Forecast*, std::vector<HostKey>>> merged;
  for (size_t i = 0; i < cohorts.size(); ++i) {
    if (forecasts[i].effect >= k_unchanged) continue;
    auto& [forecast, hosts] = merged[dump_json(forecasts[i].outcome, -1)];
    forecast = &forecasts[i];
    hosts.insert(hosts.end(), cohorts[i].hosts.begin(), cohorts[i].hosts.end());
  }
  std::multimap<std::pair<size_t, size_t>, Json> ranked;
  for (auto& [text, entry] : merged) {
    auto& [forecast, hosts] = entry;
    const auto end = hosts.begin() + static_cast<std::ptrdiff_t>(std::min(most_hosts, hosts.size()));
    std::partial_sort(hosts.begin(), end, hosts.end());
    Json& outcome = ranked.emplace(std::pair(forecast->effect, SIZE_MAX - hosts.size()), forecast->outcome)->second;
    outcome["total"] = hosts.size();
    std::transform(hosts.begin(), end, std::back_inserter(outcome["hosts"] = Json::array()), host_key_to_json);
  }
  Json list = Json::array();
  for (auto& entry : ranked) list.push_back(std::move(entry.second));
  return list;
}

}  // namespace

Response ask_what_if(const Asking& asking) {
  const Parameters parameters(asking.request.query, HostFilter::parameter_names({"assume", "limit"}));
  const HostFilter filter(parameters);
  const Strings assignments = parameters.all("assume");
  if (assignments.empty()) parameters.required("assume", "nvidia-driver=580.65");
  std::vector<Cohort> cohorts;
  std::optional<Assessor> assessor;
  asking.with_ledger([&](const Ledger& ledger) {
    cohorts = cohorts_of(ledger, filter);
    assessor = ledger.assessor();
  });
  const auto terms_with = [&](const Strings& some) {
    Terms terms = assessor->terms();
    for (const auto& assignment : some) terms.assumed.add(assignment);
    terms.assumed = name_devices(std::move(terms.assumed), terms.knowledge);
    return terms;
  };
  in_field("assume", [&] { return terms_with(assignments); });

  std::vector<Forecast> forecasts(cohorts.size());
  asking.subjects.each(setups_of(cohorts), [&](size_t i, const Subject& subject) {
    const Summary& before = cohorts[i].setup->summary;
    Strings applying = assignments;
    std::erase_if(applying, [&](const auto& assignment) { return !concerns(assignment, subject.inventory, before); });
    if (applying.empty()) return;
    try {
      const Assessment after = assess(assessor->with_shared_validations(subject), terms_with(applying));
      forecasts[i] = forecast_of(before, summarise_assessment(subject.inventory, after));
    } catch (const InputError&) {
      // As in the ledger, a configuration that cannot be judged is unknown.
      forecasts[i] = forecast_of(before, Summary());
    }
  });
  std::array<size_t, k_effects.size()> counts{};
  for (size_t i = 0; i < cohorts.size(); ++i) counts.at(forecasts[i].effect) += cohorts[i].hosts.size();
  Json totals = Json::object();
  for (size_t i = 0; i < counts.size(); ++i) totals[std::string(k_effects.at(i))] = counts.at(i);
  return json_response({{"schema_version", 1},
                        {"assume", assignments},
                        {"total", std::accumulate(counts.begin(), counts.end(), size_t{0})},
                        {"totals", totals},
                        {"outcomes", outcomes_to_json(forecasts, cohorts, Window(parameters).limit)}});
}

}  // namespace syclcheck

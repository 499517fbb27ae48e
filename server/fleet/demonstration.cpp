#include "server/fleet/demonstration.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/util/toml.hpp"
#include "server/base/embedded.hpp"
#include "server/fleet/upkeep.hpp"
#include "server/verdict/question.hpp"

namespace syclcheck {
namespace {

// A part's tables are named as the members of a snapshot, and hold facts by their names.
void add_part(const Json& part, Inventory& inventory) {
  const std::map<std::string, std::vector<FactSet>*> lists{{"compiler", &inventory.compilers},
                                                           {"cuda", &inventory.cuda},
                                                           {"rocm", &inventory.rocm},
                                                           {"device", &inventory.runtime.devices}};
  for (const auto& [member, values] : part.items()) {
    if (member == "environment") {
      inventory.environment.merge(values.get<Environment>());
      continue;
    }
    FactSet& facts = member == "system"    ? inventory.system
                     : member == "drivers" ? inventory.runtime.drivers
                                           : lists.at(member)->emplace_back();
    for (const auto& [fact, value] : values.items())
      facts.set(fact_named(fact), value_from_json(fact_named(fact), value, fact), "simulated");
  }
}

class Player {
 public:
  explicit Player(Ledger& ledger)
      : m_ledger(ledger), m_script(parse_toml(embedded_demonstration(), "demonstration.toml")) {}

  void play(int hours_ago, Time now) {
    std::vector<IncomingReport> reports;
    for (const auto& group : m_script["groups"]) {
      for (int number = 1; number <= group["hosts"].get<int>(); ++number) {
        if (auto report = report_of(group, number, hours_ago)) reports.push_back(std::move(*report));
      }
    }
    std::vector<const IncomingReport*> pointers;
    pointers.reserve(reports.size());
    for (const auto& report : reports) pointers.push_back(&report);
    m_ledger.record(pointers, now - hours_ago * k_hour);
    take_sample(m_ledger, now - hours_ago * k_hour);
  }

 private:
  std::optional<IncomingReport> report_of(const Json& group, int number, int hours_ago) {
    Strings parts = group["parts"];
    if (hours_ago > group.value("since_hours_ago", hours_ago)) return std::nullopt;
    for (const auto& change : group.value("changes", Json::array())) {
      if (change["hours_ago"] < hours_ago || number < change["hosts"][0] || number > change["hosts"][1]) continue;
      if (change.value("goes_silent", false)) return std::nullopt;
      for (const auto& part : change.value("remove", Strings())) std::erase(parts, part);
      append(parts, change.value("add", Strings()));
    }
    Reporter reporter{fmt::format("{}-{:02}", group["name"].get<std::string>(), number), group.value("environment", ""),
                      group.value("pool", ""), group["labels"]};
    reporter.labels["simulated"] = "true";
    return IncomingReport{reporter, "", 0, prepared(parts, group["commands"])};
  }

  std::shared_ptr<const PreparedSetup> prepared(const Strings& parts, const Json& commands) {
    auto& kept = m_prepared[join(parts, " ") + commands.dump()];
    if (kept) return kept;
    Subject subject;
    subject.inventory.probed = true;
    for (const auto& part : parts) add_part(m_script["parts"].at(part), subject.inventory);
    for (const auto& command : Field(&commands, "commands").items(k_most_reported_builds))
      subject.workload.jobs.push_back({read_plain_command(command)});
    return kept = std::make_shared<const PreparedSetup>(prepare_setup(std::move(subject), m_ledger.assessor()));
  }

  Ledger& m_ledger;
  const Json m_script;
  std::map<std::string, std::shared_ptr<const PreparedSetup>> m_prepared;
};

}  // namespace

void load_demonstration(Ledger& ledger) {
  constexpr int k_hours = 14 * 24;
  constexpr int k_step = 6;
  Player player(ledger);
  const Time now = time_now();
  for (int hours_ago = k_hours; hours_ago >= 0; hours_ago -= k_step) player.play(hours_ago, now);
}

}  // namespace syclcheck

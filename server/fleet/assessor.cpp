#include "server/fleet/assessor.hpp"

#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "server/base/log.hpp"

namespace syclcheck {

Subject parse_subject(const StoredSubject& stored) {
  const Json workload = parse_json(stored.workload, "a stored workload");
  return {inventory_from_json(parse_json(stored.snapshot, "a stored snapshot"), "a stored snapshot"),
          read_workload(Field(&workload, "a stored workload"))};
}

Subject Assessor::with_shared_validations(Subject subject) const {
  Strings failed;
  for (const auto& record : subject.inventory.validations) {
    if (record.knows(Fact::validation_error)) failed.push_back(record.text(Fact::validation_flags));
  }
  for (const auto& stamp : compiler_stamps(subject.inventory)) {
    const auto shared = m_validations->find(stamp);
    if (shared == m_validations->end()) continue;
    for (const auto& [id, record] : shared->second) {
      if (!has(failed, record.text(Fact::validation_flags))) subject.inventory.validations.push_back(record);
    }
  }
  return subject;
}

std::string Assessor::basis_of(const Summary& summary) const {
  size_t count = 0;
  for (const auto& stamp : summary.stamps) {
    if (const auto shared = m_validations->find(stamp); shared != m_validations->end()) count += shared->second.size();
  }
  return m_rulebook->digest.substr(0, 16) + " " + std::to_string(count);
}

HostSetup Assessor::judge(const std::string& id, const Subject& subject) const {
  Summary summary = summarise_assessment(subject.inventory, assess(with_shared_validations(subject), terms()));
  return {id, basis_of(summary), std::move(summary)};
}

HostSetup Assessor::judge_stored(const HostSetup& before, const StoredSubject& stored) const {
  try {
    return judge(before.id, parse_subject(stored));
  } catch (const InputError& error) {
    log(Level::warning, "a stored configuration cannot be judged",
        {{"configuration", before.id}, {"error", error.what()}});
    Summary unknown{Status::unknown, {}, before.summary.facets, {}, {}, before.summary.stamps};
    unknown.group = group_of(unknown);
    return {before.id, basis_of(unknown), unknown};
  }
}

}  // namespace syclcheck

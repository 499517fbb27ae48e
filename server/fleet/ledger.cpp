#include "server/fleet/ledger.hpp"

#include <nlohmann/json.hpp>
#include <thread>

#include "core/util/parallel.hpp"

namespace syclcheck {
namespace {

// Empty lists are left out, since most events are first reports.
std::string event_detail(const Summary& before, const Summary& after, const char* reason, const Edition& knowledge) {
  Json detail = {{"reason", reason}, {"knowledge", knowledge.version}};
  const auto add = [&](const char* key, Json list) {
    if (!list.empty()) detail[key] = std::move(list);
  };
  add("removed", facets_only_in(before.facets, after.facets));
  add("added", facets_only_in(after.facets, before.facets));
  add("findings_gained", troubles_to_json(troubles_only_in(after, before)));
  add("findings_lost", troubles_to_json(troubles_only_in(before, after)));
  return dump_json(detail, -1);
}

}  // namespace

// One transaction's changes, over the index.
struct Ledger::Draft {
  const Index& index;
  const Assessor assessor;
  Changes changes;
  std::map<std::string, const StoredSubject*> subjects = {};
  std::vector<Event> events = {};
  size_t new_hosts = 0;

  const Host* host(const HostKey& key) const {
    if (const auto drafted = changes.hosts.find(key); drafted != changes.hosts.end()) return &drafted->second;
    const auto known = index.hosts().find(key);
    return known == index.hosts().end() ? nullptr : &known->second.host;
  }

  const Summary* summary(const std::string& setup) const {
    if (const auto drafted = changes.setups.find(setup); drafted != changes.setups.end())
      return &drafted->second.summary;
    const auto known = index.setups().find(setup);
    return known == index.setups().end() ? nullptr : &known->second.setup->summary;
  }

  const Summary& adopt(const PreparedSetup& prepared) {
    const HostSetup& setup = prepared.setup;
    if (const Summary* known = summary(setup.id)) return *known;
    subjects[setup.id] = &prepared.stored;
    const bool is_current = setup.basis == assessor.basis_of(setup.summary);
    return (changes.setups[setup.id] = is_current ? setup : assessor.judge_stored(setup, prepared.stored)).summary;
  }
};

void Ledger::catch_up(const FleetState& state) {
  const FleetState& seen = m_index.state();
  const bool is_other = seen.instance != state.instance || state.seq < seen.seq || seen.seq < state.purged_seq;
  if (!is_other && state.seq == seen.seq) return;
  Changes changes = read_changes(m_database, is_other ? -1 : seen.seq);
  changes.state = state;
  if (is_other || seen.seq < 0) {
    m_index = {};
    m_checked_rulebook.clear();
  }
  m_index.apply(std::move(changes));
}

void Ledger::sync() {
  m_database.transaction(false, [&] { catch_up(read_state(m_database)); });
  if (m_checked_rulebook != m_rulebooks.current()->digest) find_outdated();
}

void Ledger::write(const std::function<void(Draft&)>& plan) {
  Changes done;
  m_database.transaction(true, [&] {
    const FleetState state = take_turn(m_database);
    catch_up({state.instance, state.seq - 1, state.purged_seq, state.last_event});
    Draft draft{m_index, assessor(), {state}};
    plan(draft);
    write_changes(m_database, draft.changes, draft.subjects, draft.events);
    done = std::move(draft.changes);
  });
  m_index.apply(std::move(done));
}

void Ledger::share_validations(const std::vector<const IncomingReport*>& reports) {
  constexpr size_t k_most_for_one_compiler = 1000;
  std::map<std::string, FactSet> fresh;
  std::map<std::string, size_t> fresh_by_stamp;
  const SharedValidations& shared = *m_index.validations();
  for (const IncomingReport* report : reports) {
    for (const auto& [id, record] : report->prepared->validations) {
      const std::string stamp = record.text(Fact::compiler_stamp);
      const auto known = shared.find(stamp);
      if (known != shared.end() && known->second.contains(id)) continue;
      size_t& added = fresh_by_stamp[stamp];
      const size_t count = added + (known == shared.end() ? 0 : known->second.size());
      if (count < k_most_for_one_compiler && fresh.emplace(id, record).second) ++added;
    }
  }
  if (fresh.empty()) return;
  write([&](Draft& draft) { draft.changes.validations = fresh; });
  find_outdated();
  judge_again();
}

bool Ledger::is_repeat(const HostKey& key, const Host& host, const IncomingReport& report, const Draft& draft) {
  if (report.id.empty() || report.id == host.report) return !report.id.empty();
  // Any other that comes again with the present setup would change nothing but the time.
  if (report.prepared->setup.id == host.setup) return false;
  const auto names_it = [&](const Event& event) {
    return event.key == key && (event.report == report.id || event.previous_report == report.id);
  };
  return std::ranges::any_of(draft.events, names_it) ||
         !read_events(m_database, "host = ? AND environment = ? AND (report = ? OR previous_report = ?) LIMIT 1",
                      {key.first, key.second, report.id, report.id})
              .empty();
}

Receipt Ledger::enter(const IncomingReport& report, Time now, Draft& draft) {
  // Two reports that were made one after the other can seem swapped by as long as a request takes.
  constexpr Time k_slack = 30 * k_second;
  const Reporter& reporter = report.reporter;
  const HostKey key{reporter.host, reporter.environment};
  const Host* known = draft.host(key);
  const Host before = known != nullptr ? *known : Host();
  const Summary* was = draft.summary(before.setup);
  if (known != nullptr && is_repeat(key, before, report, draft)) return {Receipt::Outcome::repeated, was->status};
  if (known != nullptr && report.age > k_slack && now - report.age + k_slack < before.last_seen)
    return {Receipt::Outcome::superseded, was->status};
  if (known == nullptr && m_index.hosts().size() + ++draft.new_hosts > m_settings.most_hosts)
    return {Receipt::Outcome::no_room};

  const Summary& summary = draft.adopt(*report.prepared);
  const Time time = std::max(now - report.age, before.last_seen + 1);
  const std::string& setup = report.prepared->setup.id;
  const bool has_changed = setup != before.setup;
  draft.changes.hosts[key] = {setup,
                              {reporter.labels.begin(), reporter.labels.end()},
                              reporter.pool,
                              report.id,
                              known != nullptr ? before.first_seen : time,
                              time,
                              has_changed ? time : before.changed,
                              static_cast<Time>(reporter.interval_seconds) * k_second};
  if (!has_changed) return {Receipt::Outcome::recorded, summary.status};
  draft.events.push_back(
      {key, time, setup, was != nullptr ? std::string(name(was->status)) : "", std::string(name(summary.status)),
       report.id, before.report,
       was != nullptr ? event_detail(*was, summary, "report", draft.assessor.rulebook().knowledge->edition()) : "{}"});
  return {Receipt::Outcome::changed, summary.status};
}

std::vector<Receipt> Ledger::record(const std::vector<const IncomingReport*>& reports, Time now) {
  share_validations(reports);
  std::vector<Receipt> receipts;
  write([&](Draft& draft) {
    for (const IncomingReport* report : reports) receipts.push_back(enter(*report, now, draft));
  });
  return receipts;
}

size_t Ledger::remove(const std::function<bool(const HostKey&, const Host&)>& is_meant) {
  size_t count = 0;
  write([&](Draft& draft) {
    for (const auto& [key, entry] : m_index.hosts()) {
      if (is_meant(key, entry.host)) draft.changes.hosts[key].last_seen = time_now();
    }
    count = draft.changes.hosts.size();
  });
  return count;
}

void Ledger::find_outdated() {
  const Assessor judge = assessor();
  m_checked_rulebook = judge.rulebook().digest;
  std::multimap<size_t, std::string> by_hosts;
  for (const auto& [id, use] : m_index.setups()) {
    if (use.setup->basis != judge.basis_of(use.setup->summary)) by_hosts.emplace(use.hosts, id);
  }
  // The commonest come last, and are taken first.
  m_outdated.clear();
  for (const auto& entry : by_hosts) m_outdated.push_back(entry.second);
}

void Ledger::judge_again() {
  constexpr size_t k_at_once = 100;
  if (m_outdated.empty()) return;
  const size_t left = m_outdated.size() - std::min(m_outdated.size(), k_at_once);
  std::vector<std::pair<HostSetup, StoredSubject>> work;
  for (const auto& id : std::span(m_outdated).subspan(left)) {
    const auto use = m_index.setups().find(id);
    if (use != m_index.setups().end())
      work.emplace_back(*use->second.setup, read_subject(m_database, id).value_or(StoredSubject()));
  }
  const Assessor judge = assessor();
  parallel_for(
      work.size(), [&](size_t i) { work[i].first = judge.judge_stored(work[i].first, work[i].second); },
      std::thread::hardware_concurrency());

  write([&](Draft& draft) {
    std::unordered_map<const Index::InUse*, Event> turned;
    for (auto& [setup, stored] : work) {
      const auto use = m_index.setups().find(setup.id);
      if (use == m_index.setups().end()) continue;
      const HostSetup& before = *use->second.setup;
      const bool same_rules = split(before.basis, " ").front() == split(setup.basis, " ").front();
      if (before.summary.group != setup.summary.group) {
        turned[&use->second] = {{},
                                time_now(),
                                setup.id,
                                std::string(name(before.summary.status)),
                                std::string(name(setup.summary.status)),
                                "",
                                "",
                                event_detail(before.summary, setup.summary, same_rules ? "validation" : "knowledge",
                                             judge.rulebook().knowledge->edition())};
      }
      draft.changes.setups[setup.id] = setup;
    }
    for (const auto& [key, entry] : m_index.hosts()) {
      if (const auto event = turned.find(entry.use); event != turned.end())
        draft.events.emplace_back(event->second).key = key;
    }
  });
  m_outdated.resize(left);
}

}  // namespace syclcheck

#include "server/fleet/keeper.hpp"

#include <utility>

#include "server/base/log.hpp"
#include "server/fleet/upkeep.hpp"

namespace syclcheck {
namespace {

constexpr const char* k_stopping = "the daemon is stopping";

}  // namespace

Keeper::Keeper(Ledger ledger) : m_ledger(std::move(ledger)) {
  attempt([&] { m_ledger.sync(); }, m_read_problem);
  m_thread = std::thread([this] { run(); });
}

void Keeper::submit(Submission submission) {
  std::unique_lock lock(m_mutex);
  if (m_stopping) {
    lock.unlock();
    return submission.done({}, k_stopping);
  }
  m_submissions.push_back(std::move(submission));
  m_wake.notify_one();
}

void Keeper::call(const std::function<void(Ledger&)>& work) {
  // Kept out of the task, so that this thread frees it: TSan cannot see libstdc++ count an exception's owners.
  std::exception_ptr thrown;
  Call task([&](const std::string& failure) {
    try {
      if (!failure.empty()) throw DatabaseError(failure);
      work(m_ledger);
    } catch (...) {
      thrown = std::current_exception();
    }
  });
  auto result = task.get_future();
  {
    const std::lock_guard lock(m_mutex);
    if (m_stopping) throw DatabaseError(k_stopping);
    m_calls.push_back(std::move(task));
    m_wake.notify_one();
  }
  result.get();
  if (thrown) std::rethrow_exception(thrown);
}

Keeper::Published Keeper::published() const {
  const std::lock_guard lock(m_mutex);
  return m_published;
}

void Keeper::stop() {
  {
    const std::lock_guard lock(m_mutex);
    m_stopping = true;
    m_wake.notify_one();
  }
  if (m_thread.joinable()) m_thread.join();
}

std::string Keeper::attempt(const std::function<void()>& work, std::string& problem) {
  try {
    work();
    problem.clear();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  const std::string& overall = m_read_problem.empty() ? m_write_problem : m_read_problem;
  const std::lock_guard lock(m_mutex);
  if (overall.empty() && !m_published.problem.empty()) log(Level::info, "the database works again");
  if (!overall.empty() && m_published.problem.empty()) log(Level::error, "the database fails", {{"error", overall}});
  m_published.problem = overall;
  if (m_ledger.index().state().seq >= 0) m_published.tokens = m_ledger.index().tokens();
  m_published.validations = m_ledger.index().validations();
  m_published.has_had_tokens = m_published.has_had_tokens || !m_ledger.index().tokens()->empty();
  return problem;
}

void Keeper::record(std::vector<Submission>& submissions, std::string failure) {
  std::erase_if(submissions, [&](const Submission& one) {
    const bool is_refused = failure.empty() && !one.is_allowed();
    if (is_refused) one.done({}, "");
    return is_refused;
  });
  if (submissions.empty()) return;
  std::vector<const IncomingReport*> reports;
  reports.reserve(submissions.size());
  for (const auto& one : submissions) reports.push_back(&one.report);
  std::vector<Receipt> receipts;
  if (failure.empty()) failure = attempt([&] { receipts = m_ledger.record(reports, time_now()); }, m_write_problem);
  for (size_t i = 0; i < submissions.size(); ++i)
    submissions[i].done(failure.empty() ? std::optional(receipts[i]) : std::nullopt, failure);
}

// True if there is more to do at once.
bool Keeper::keep_up() {
  constexpr Time k_minute = 60 * k_second;
  const Time now = time_now();
  const auto every = [&](Time interval, Time& last, void (*work)(Ledger&, Time)) {
    if (std::abs(now - last) < interval) return;
    last = now;
    attempt([&] { work(m_ledger, now); }, m_write_problem);
  };
  every(std::min(k_minute, m_ledger.settings().pool_life / 2), m_expired, expire_hosts);
  every(k_hour, m_tidied, drop_old_history);
  // After a failure, a sample shows whether writing works again.
  if (!m_ledger.index().hosts().empty()) every(m_write_problem.empty() ? k_minute : k_second, m_sampled, take_sample);
  return m_ledger.outdated() > 0 && m_write_problem.empty();
}

void Keeper::run() {
  constexpr std::chrono::milliseconds k_tick{500};
  for (bool is_last = false, is_busy = false; !is_last;) {
    std::unique_lock lock(m_mutex);
    if (!is_busy)
      m_wake.wait_for(lock, k_tick, [&] { return m_stopping || !m_submissions.empty() || !m_calls.empty(); });
    is_last = m_stopping;
    auto submissions = std::exchange(m_submissions, {});
    auto calls = std::exchange(m_calls, {});
    lock.unlock();

    // A connection that the server has closed shows it only when it is used.
    const bool was_well = m_read_problem.empty();
    std::string failure = attempt([&] { m_ledger.sync(); }, m_read_problem);
    if (!failure.empty() && was_well) failure = attempt([&] { m_ledger.sync(); }, m_read_problem);
    if (failure.empty() && m_ledger.outdated() > 0) attempt([&] { m_ledger.judge_again(); }, m_write_problem);
    for (auto& call : calls) call(failure);
    record(submissions, failure);
    is_busy = failure.empty() && !is_last && keep_up();
  }
}

}  // namespace syclcheck

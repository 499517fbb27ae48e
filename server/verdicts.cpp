#include "server/verdicts.hpp"

#include <malloc.h>

#include <nlohmann/json.hpp>

#include "core/answer/judge.hpp"
#include "core/facts/snapshot.hpp"
#include "core/fix/search.hpp"
#include "server/failure.hpp"
#include "server/own_machine.hpp"

namespace syclcheck {
namespace {

constexpr size_t k_largest_cached_request = 65536;

template <typename Reply, typename Test>
bool all_bases(const Reply& reply, const Test& test) {
  return std::ranges::all_of(reply.bases, [&](const std::weak_ptr<Basis>& weak) {
    const auto basis = weak.lock();
    return basis && test(*basis);
  });
}

RenderOptions render_options(const Question& question, const Environment& own) {
  RenderOptions options{question.format};
  options.compact = true;
  if (question.format == Format::sarif && !question.jobs.empty())
    options.directory = question.jobs.front().command.directory;
  if (question.format != Format::markdown) return options;
  options.home = variable(question.environment.contains("HOME") ? question.environment : own, "HOME");
  for (const Environment* environment : {&own, &question.environment}) {
    append(options.users, {variable(*environment, "USER"), variable(*environment, "LOGNAME")});
    options.hosts.push_back(variable(*environment, "HOSTNAME"));
  }
  return options;
}

}  // namespace

struct Verdicts::Task {
  std::string key;  // Empty if the reply is not to be kept.
  Respond respond;
  Question question = {};
  std::shared_ptr<const Rulebook> rulebook = {};
  FactSet project = {};
  std::optional<Admission> admission = {};
  Reply reply = {};
};

Verdicts::Verdicts(const Config& config, Environment environment, Rulebooks& rulebooks, Metrics& metrics,
                   Workers& workers)
    : m_config(config),
      m_environment(std::move(environment)),
      m_rulebooks(rulebooks),
      m_metrics(metrics),
      m_workers(workers),
      m_inventories(config.probe_timeout, metrics) {}

void Verdicts::verdict(Request request, Respond respond) {
  const auto arrived = Basis::Clock::now();
  std::string key;
  if (request.body.size() <= k_largest_cached_request)
    key = (request.method.starts_with('P') ? "P" : "G") + request.path + "?" + request.query + " " + request.body;
  const auto kept = m_replies.find(key).value_or(nullptr);
  if (kept && all_bases(*kept, [&](Basis& basis) { return basis.is_trusted(arrived); })) return repeat(*kept, respond);

  const auto task = std::make_shared<Task>(Task{std::move(key), std::move(respond)});
  m_workers.post([this, task, kept, arrived, asked = std::move(request)] {
    if (kept && all_bases(*kept, [&](Basis& basis) { return basis.check(arrived); }))
      return repeat(*kept, task->respond);
    answer_failures(task->respond, [&] { begin(task, asked); });
  });
}

void Verdicts::repeat(const Reply& reply, const Respond& respond) {
  m_metrics.count_verdict(reply.status, true);
  respond(reply.response);
}

void Verdicts::begin(const std::shared_ptr<Task>& task, const Request& request) {
  Question& question = task->question = read_question(request);
  question.wants_fixes = request.path == "/v1/fix";
  if (question.wants_fixes && (question.jobs.size() != 1 || question.jobs.front().link))
    throw FieldError("argv", "a fix is for one command: send it as `argv` or `command`, without `link`");
  // The parsed body took many times its size, in small pieces that the allocator would keep.
  if (request.body.size() > size_t{1} << 20) malloc_trim(0);
  const Rulebook& rulebook = *(task->rulebook = m_rulebooks.current());
  task->reply.bases.emplace_back(rulebook.basis);
  if (!question.project.empty()) {
    task->project = in_field("for", [&] { return parse_project(question.project, rulebook.knowledge->projects()); });
  }
  consult(rulebook, question);

  if (question.facts) {
    for (const auto& [name, value] : question.environment) {
      if (is_judged(name)) question.facts->environment[name] = value;
    }
    return finish(*task, std::move(*question.facts));
  }
  const auto known = catalog();
  Machine machine(m_environment);
  const Admission& admission = task->admission.emplace(question, *known, machine, m_config.search);
  task->reply.own_basis = std::make_shared<Basis>(machine);
  task->reply.bases.insert(task->reply.bases.end(), {known->basis, task->reply.own_basis});
  if (!admission.order()) return finish(*task, admission.translate({}));
  with_probe(*admission.order(), task->respond, [this, task](const Probed& probed) {
    task->reply.bases.emplace_back(probed.basis);
    finish(*task, task->admission->translate(probed.inventory));
  });
}

void Verdicts::finish(Task& task, Inventory inventory) {
  Question& question = task.question;
  if (question.run_on) run_elsewhere(*question.run_on, inventory);
  const World world{*task.rulebook->knowledge,
                    inventory,
                    std::move(question.assumed),
                    task.project,
                    question.run_on.has_value(),
                    std::move(question.waivers),
                    Basis::Clock::now() + k_judging_time,
                    question.require_device ? Need::gpu : Need::none};
  Verdict verdict = question.jobs.empty() ? judge_machine(world) : judge(world, question.jobs);
  if (question.wants_fixes) verdict.remedies = find_fixes({&world, 1}, question.jobs.front(), {});
  if (task.admission) append(verdict.notices, task.admission->notices());
  add_notice(*task.rulebook, verdict);

  Reply& reply = task.reply;
  reply.status = verdict.status();
  reply.response =
      make_response(media_type(question.format), render(verdict, inventory, render_options(question, m_environment)));
  // JUnit holds the time.
  if (!task.key.empty() && question.format != Format::junit) {
    const size_t bytes = sizeof reply + reply.response.body->size() + (reply.own_basis ? reply.own_basis->bytes() : 0);
    m_replies.put(std::move(task.key), std::make_shared<const Reply>(reply), bytes);
  }
  m_metrics.count_verdict(reply.status, false);
  task.respond(reply.response);
}

void Verdicts::environment(Respond respond) {
  m_workers.post([this, answer = std::move(respond)] {
    answer_failures(answer, [&] {
      ProbeOrder order{snapshot_request(m_config, *m_rulebooks.current()->knowledge), m_environment, ""};
      with_probe(std::move(order), answer,
                 [answer](const Probed& probed) { answer(json_response(to_json(probed.inventory))); });
    });
  });
}

void Verdicts::with_probe(ProbeOrder order, const Respond& respond, std::function<void(const Probed&)> next) {
  const auto receive = [this, respond, then = std::move(next)](const std::shared_ptr<const Probed>& probed) {
    if (!probed) return respond(problem(500, "the probe broke down: the daemon's log says why"));
    m_workers.post([respond, then, probed] { answer_failures(respond, [&] { then(*probed); }); });
  };
  if (!m_inventories.get(std::move(order), receive))
    respond(problem(503, "too many requests are waiting for this compiler"));
}

std::shared_ptr<const Catalog> Verdicts::catalog() {
  std::shared_ptr<const Catalog> known;
  {
    const std::lock_guard lock(m_catalog_mutex);
    known = m_catalog;
  }
  if (known && known->basis->holds()) return known;
  known = std::make_shared<const Catalog>(m_environment, m_config.search, m_config.compilers);
  const std::lock_guard lock(m_catalog_mutex);
  return m_catalog = known;
}

}  // namespace syclcheck

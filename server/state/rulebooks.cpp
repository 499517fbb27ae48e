#include "server/state/rulebooks.hpp"

#include <nlohmann/json.hpp>

#include "core/knowledge/folder.hpp"
#include "core/util/checksum.hpp"
#include "core/util/release.hpp"
#include "server/base/log.hpp"

namespace syclcheck {
namespace {

Rulebook rulebook_of(const std::vector<Document>& base, const SiteRules& site) {
  auto knowledge = std::make_shared<Knowledge>();
  knowledge->add(base);
  knowledge->add(site.documents);
  std::string content = dump_json(waivers_to_json(site.waivers)) + release();
  for (const auto* documents : {&base, &site.documents}) {
    for (const auto& document : *documents) content += document.body;
  }
  return {knowledge, std::make_shared<LogPatterns>(*knowledge), site.waivers, sha256(content)};
}

// As in the CLI, a later folder's tables are asked before an earlier one's.
SiteRules read_site(Machine& machine, const Strings& folders) {
  SiteRules site;
  for (const auto& folder : folders) {
    const auto documents = read_knowledge_folder(machine, folder);
    site.documents.insert(site.documents.begin(), documents.begin(), documents.end());
    std::ranges::move(read_waivers_in(machine, folder), std::back_inserter(site.waivers));
  }
  return site;
}

}  // namespace

Rulebooks::Rulebooks(Shelf shelf, Strings folders, Store& store)
    : m_shelf(std::move(shelf)), m_folders(std::move(folders)), m_store(store) {
  m_current = load();
}

std::shared_ptr<const Rulebook> Rulebooks::current() {
  const std::lock_guard lock(m_mutex);
  if (!m_current->basis->holds()) m_current = load();
  return m_current;
}

std::shared_ptr<const Rulebook> Rulebooks::load() {
  Machine machine({});
  Rulebook rulebook;
  try {
    const auto base = m_shelf.read(machine, Scope::everything);
    const SiteRules site = read_site(machine, m_folders);
    rulebook = rulebook_of(base, site);
    log(Level::info, "rules loaded",
        {{"rules", rulebook.knowledge->rules().size()}, {"knowledge", rulebook.knowledge->edition().version}});
    if (!m_folders.empty()) m_store.keep_site_rules(m_folders, site);
  } catch (const std::exception& error) {
    if (rulebook.knowledge) {
      log(Level::warning, "the site's rules could not be stored", {{"error", error.what()}});
    } else {
      rulebook = last_good(error.what());
    }
  }
  rulebook.basis = std::make_shared<Basis>(machine);
  return std::make_shared<const Rulebook>(std::move(rulebook));
}

Rulebook Rulebooks::last_good(const std::string& problem) {
  Rulebook rulebook;
  if (m_current) {
    rulebook = *m_current;
  } else if (const auto stored = m_folders.empty() ? std::nullopt : m_store.site_rules(m_folders)) {
    Machine machine({});
    rulebook = rulebook_of(m_shelf.read(machine, Scope::everything), *stored);
  } else {
    throw InputError(problem);
  }
  if (rulebook.problem != problem)
    log(Level::error, "the site's rules have an error, so the old ones stay in force", {{"error", problem}});
  rulebook.problem = problem;
  return rulebook;
}

}  // namespace syclcheck

#include "core/probe/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <charconv>

#include "core/probe/rechecks.hpp"
#include "core/util/file_descriptor.hpp"

namespace syclcheck {
namespace {

// A fixed number of slots bounds the cache without any cleaning: an entry replaces the one that shares its slot.
constexpr size_t k_slots = 2048;
constexpr size_t k_largest_entry = size_t{32} << 20;
constexpr std::string_view k_format = "syclcheck-cache-2";

// An entry is a checksum and then fields, each its length, a colon and its bytes: the key, the answer, and three for
// each Recheck. The third holds what that vouches for, in the same form.
void put(std::string& entry, std::string_view field) {
  entry += std::to_string(field.size());
  entry += ':';
  entry += field;
}

std::optional<std::string_view> take(std::string_view& entry) {
  size_t length = 0;
  const auto [end, error] = std::from_chars(entry.data(), entry.data() + entry.size(), length);
  const auto start = static_cast<size_t>(end - entry.data()) + 1;
  if (error != std::errc() || start > entry.size() || *end != ':' || length > entry.size() - start) return std::nullopt;
  const auto field = entry.substr(start, length);
  entry.remove_prefix(start + length);
  return field;
}

void put_recheck(std::string& entry, std::string_view subject, std::string_view state, std::string_view names) {
  for (const auto field : {subject, state, names}) put(entry, field);
}

std::string stored_rechecks(const Dependencies& dependencies) {
  std::string rechecks;
  for (const auto& look : plan_rechecks(dependencies)) {
    std::string names;
    for (const auto& [subject, state] : look.vouched_for) put_recheck(names, subject, state, "");
    put_recheck(rechecks, look.subject, look.state, names);
  }
  return rechecks;
}

// Whether the stored rechecks pass. Those that a folder has `vouched` for are only collected.
bool pass(std::string_view rechecks, bool vouched, Dependencies* dependencies) {
  if (vouched && dependencies == nullptr) return true;
  while (!rechecks.empty()) {
    const auto subject = take(rechecks);
    const auto state = take(rechecks);
    const auto names = take(rechecks);
    if (!subject || !state || !names) return false;
    const bool holds = vouched || still_holds(*subject, *state);
    if (names->empty() ? !holds : !pass(*names, holds, dependencies)) return false;
    if (names->empty() && dependencies != nullptr) dependencies->emplace(*subject, *state);
  }
  return true;
}

std::string entry_sum(std::string_view data) { return std::to_string(std::hash<std::string_view>{}(data)); }

void make_folders(const std::string& path) {
  for (size_t slash = 1; slash != std::string::npos;) {
    slash = path.find('/', slash + 1);
    mkdir(path.substr(0, slash).c_str(), 0700);
  }
}

}  // namespace

Cache::Cache(const Environment& environment) {
  if (const std::string xdg = variable(environment, "XDG_CACHE_HOME"); xdg.starts_with('/')) {
    m_folder = xdg + "/syclcheck";
  } else if (const std::string home = variable(environment, "HOME"); home.starts_with('/')) {
    m_folder = home + "/.cache/syclcheck";
  }
  utsname host{};
  uname(&host);
  put(m_context, k_format);
  put(m_context, observe(Aspect::identity, "/proc/self/exe"));
  put(m_context, observe(Aspect::content, "/proc/sys/kernel/random/boot_id"));
  put(m_context, observe(Aspect::real_path, "."));
  put(m_context, static_cast<const char*>(host.nodename));
  put(m_context, std::to_string(geteuid()));
  for (const auto& [name, value] : environment) {
    // Some hold secrets, and CI systems archive cache folders.
    if (influences_probes(name)) put(m_context, name + "=" + entry_sum(value));
  }
}

std::string Cache::path_of(const std::string& key) const {
  return m_folder + "/" + std::to_string(std::hash<std::string>{}(key) % k_slots);
}

std::optional<Cache::Entry> Cache::read(std::string_view question, Dependencies* dependencies) const {
  if (m_folder.empty()) return std::nullopt;
  const std::string key = m_context + std::string(question);
  const FileDescriptor file(open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  std::string content = file.read(k_largest_entry).value_or("");
  std::string_view rest = content;
  const auto sum = take(rest);
  if (sum != entry_sum(rest) || take(rest) != key) return std::nullopt;
  const auto answer = take(rest);
  if (!answer || !pass(rest, false, dependencies)) return std::nullopt;
  return Entry{std::string(*answer), std::move(content.erase(0, content.size() - rest.size()))};
}

void Cache::write(std::string_view question, const Entry& entry) const {
  const std::string key = m_context + std::string(question);
  std::string body;
  put(body, key);
  put(body, entry.answer);
  body += entry.rechecks;
  std::string content;
  put(content, entry_sum(body));
  content += body;
  if (content.size() > k_largest_entry) return;
  make_folders(m_folder);
  replace_file(path_of(key), content, 0600);
}

std::optional<std::string> Cache::find(std::string_view question, Dependencies* dependencies) const {
  auto entry = read(question, dependencies);
  return entry ? std::optional(std::move(entry->answer)) : std::nullopt;
}

void Cache::store(const Strings& questions, std::string_view answer, const Dependencies& dependencies) const {
  if (m_folder.empty()) return;
  const Entry entry{std::string(answer), stored_rechecks(dependencies)};
  for (const auto& question : questions) write(question, entry);
}

std::optional<std::string> Cache::copy(std::string_view question, std::string_view other,
                                       const Dependencies& more) const {
  auto entry = read(question, nullptr);
  if (!entry) return std::nullopt;
  entry->rechecks += stored_rechecks(more);
  write(other, *entry);
  return std::move(entry->answer);
}

}  // namespace syclcheck

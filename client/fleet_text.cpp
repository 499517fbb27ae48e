#include "client/fleet_text.hpp"

#include <nlohmann/json.hpp>

#include "core/facts/snapshot.hpp"
#include "core/render/difference_text.hpp"
#include "core/render/json_reader.hpp"
#include "core/render/render.hpp"

namespace syclcheck {
namespace {

std::vector<Field> items_of(const Field& list) { return list.items(k_most_json_values); }
std::string listed(const Field& list) { return join(list.texts(k_most_json_values), ", "); }
size_t count_of(const Field& number) { return number.number(0, 0, SIZE_MAX); }
std::string figure(const Field& number) { return std::to_string(count_of(number)); }
std::string minute_of(const Field& time) { return replace_all(time.text().substr(0, 16), "T", " "); }

std::string host_title(const Field& host) {
  const std::string environment = host["environment"].text();
  return host["host"].text() + (environment.empty() ? "" : " (" + environment + ")");
}

std::string rules_in(const Field& findings) {
  Strings ids;
  for (const auto& finding : items_of(findings)) ids.push_back(finding["rule"].text());
  return join(ids, ", ");
}

// "a, b and 12 more".
std::string some_hosts(const Field& holder, bool verbose) {
  constexpr size_t k_few = 5;
  Strings names;
  for (const auto& host : items_of(holder["hosts"])) {
    if (verbose || names.size() < k_few) names.push_back(host_title(host));
  }
  const size_t more = count_of(holder["total"]) - std::min(names.size(), count_of(holder["total"]));
  return join(names, ", ") + (more > 0 ? " and " + std::to_string(more) + " more" : "");
}

void write_page_end(const Field& answer, size_t shown, Page& page) {
  const std::string next =
      answer["next_offset"].given() ? ": --offset " + figure(answer["next_offset"]) + " shows more" : "";
  page.line({{std::to_string(shown) + " of " + figure(answer["total"]) + next + ".", Style::dim}});
}

void write_facets(const Field& holder, Page& page) {
  Rows rows;
  for (const char* facet : {"compilers", "toolkits", "drivers", "devices", "system"}) {
    if (!listed(holder[facet]).empty()) rows.push_back({{facet, Style::dim}, {listed(holder[facet])}});
  }
  page.table(rows);
}

std::string exchanged(const Field& holder) {
  const std::string removed = listed(holder["removed"]);
  const std::string added = listed(holder["added"]);
  if (removed.empty()) return added.empty() ? "" : "+ " + added;
  return added.empty() ? "- " + removed : removed + " -> " + added;
}

void write_findings(const Field& findings, const char* label, Page& page) {
  for (const auto& finding : items_of(findings))
    page.paragraph({label, Style::dim}, {finding["rule"].text() + ": " + finding["cause"].text()});
}

}  // namespace

void write_overview(const Field& answer, bool /*verbose*/, Page& page) {
  page.line({{figure(answer["total"]) + (answer["simulated"].flag() ? " simulated hosts" : " hosts"), Style::bold},
             {" in " + figure(answer["configurations"]) + " configurations; " + figure(answer["silent"]) + " silent"}});
  Rows statuses;
  for (const char* status : {"incompatible", "unknown", "risky", "compatible", "validated"})
    statuses.push_back({status_span(status), {figure(answer["statuses"][status])}});
  page.table(statuses);
  Rows findings;
  for (const auto& finding : items_of(answer["findings"]))
    findings.push_back({{figure(finding["hosts"])},
                        status_span(finding["severity"].text()),
                        {finding["rule"].text(), Style::bold},
                        {finding["title"].text()}});
  page.section("Findings, by hosts affected", findings);
}

void write_hosts(const Field& answer, bool verbose, Page& page) {
  Rows rows;
  for (const auto& host : items_of(answer["hosts"])) {
    rows.push_back({{host_title(host), Style::bold},
                    status_span(host["status"].text()),
                    {minute_of(host["last_seen"]) + (host["silent"].flag() ? " silent" : ""), Style::dim},
                    {listed(host["drivers"])},
                    {rules_in(host["findings"])}});
    if (verbose)
      rows.back().push_back(
          {join({listed(host["compilers"]), listed(host["toolkits"]), listed(host["devices"])}, "; "), Style::dim});
  }
  page.table(rows);
  write_page_end(answer, rows.size(), page);
}

void write_groups(const Field& answer, bool verbose, Page& page) {
  const auto groups = items_of(answer["groups"]);
  for (const auto& group : groups) {
    page.line({{group["id"].text() + "  " + figure(group["total"]) + " x ", Style::bold},
               status_span(group["status"].text()),
               {"  " + some_hosts(group, verbose)}});
    if (const Field odd = group["odd"]; odd.given()) {
      const std::string how = exchanged(odd);
      page.paragraph({"  odd one out: ", Style::yellow}, {"beside the " + figure(odd["total"]) + " of " +
                                                          odd["group"].text() + (how.empty() ? "" : ": " + how)});
    }
    write_facets(group, page);
    write_findings(group["findings"], "  finding  ", page);
    page.line();
  }
  write_page_end(answer, groups.size(), page);
}

void write_events(const Field& answer, bool /*verbose*/, Page& page) {
  Rows rows;
  for (const auto& event : items_of(answer["changes"])) {
    const std::string from = event["from"].text();
    Span status = status_span(event["to"].text());
    if (!from.empty() && from != status.text) status.text = from + " -> " + status.text;
    const std::string reason = event["reason"].text();
    const std::string what = reason != "report" ? "new " + reason : from.empty() ? "first report" : exchanged(event);
    rows.push_back({{minute_of(event["time"]), Style::dim},
                    {host_title(event), Style::bold},
                    status,
                    {what},
                    {rules_in(event["findings_gained"])}});
  }
  page.table(rows);
  write_page_end(answer, rows.size(), page);
}

void write_host(const Field& answer, bool verbose, Page& page) {
  page.line({{host_title(answer) + ": ", Style::bold},
             status_span(answer["status"].text()),
             {"  last seen " + minute_of(answer["last_seen"]) + " UTC" + (answer["silent"].flag() ? ", silent" : ""),
              Style::dim}});
  Strings labels;
  for (const auto& [key, value] : answer["labels"].text_members(k_most_json_values))
    labels.push_back(join({key, value}, "="));
  if (!labels.empty()) page.paragraph({"  labels  ", Style::dim}, {join(labels, ", ")});
  if (items_of(answer["environments"]).size() > 1)
    page.paragraph({"  environments  ", Style::dim}, {listed(answer["environments"])});
  const auto write_verdict = [&](const Field& verdict, const Inventory& inventory) {
    page.line();
    page.append(
        verdict_to_text(verdict_from_json(verdict.json()), inventory, {Format::text, page.has_colour(), verbose}));
  };
  if (!answer["verdict"]["machine"].given()) answer["verdict"].refuse("is missing");
  for (const auto& build : items_of(answer["builds"])) {
    page.line();
    page.line({{"$ " + build["command"].text(), Style::bold}});
    if (build["verdict"].given()) write_verdict(build["verdict"], {});
  }
  page.line();
  page.line({{"The machine itself", Style::bold}});
  write_verdict(answer["verdict"], inventory_from_json(answer["verdict"]["machine"].json(), "the machine"));
}

void write_what_if(const Field& answer, bool verbose, Page& page) {
  const Field totals = answer["totals"];
  page.line({{"Of " + figure(answer["total"]) + " hosts, " + figure(totals["breaks"]) + " would break and " +
                  figure(totals["heals"]) + " would heal.",
              Style::bold}});
  page.line(
      {{figure(totals["worsens"]) + " would be worse, " + figure(totals["improves"]) + " better and " +
            figure(totals["unchanged"]) + " the same; " + figure(totals["not_applicable"]) + " have no such part.",
        Style::dim}});
  for (const auto& outcome : items_of(answer["outcomes"])) {
    page.line();
    page.line({status_span(outcome["effect"].text()),
               {" " + figure(outcome["total"]) + ": " + outcome["from"].text() + " -> " + outcome["to"].text(),
                Style::bold}});
    page.paragraph({"  hosts  ", Style::dim}, {some_hosts(outcome, verbose)});
    for (const auto& build : items_of(outcome["builds"]))
      page.paragraph({"  build  ", Style::dim},
                     {build["command"].text() + ": " + build["from"].text() + " -> " + build["to"].text()});
    write_findings(outcome["findings_gained"], "  new    ", page);
    write_findings(outcome["findings_lost"], "  gone   ", page);
  }
}

// One name a line, for a script.
void write_capable(const Field& answer, bool verbose, Page& page) {
  for (const auto& host : items_of(answer["hosts"])) page.line({{host_title(host)}});
  if (answer["next_offset"].given()) write_page_end(answer, items_of(answer["hosts"]).size(), page);
  if (!verbose && count_of(answer["total"]) > 0) return;
  Rows rows;
  for (const auto& reason : items_of(answer["excluded"]))
    rows.push_back({{figure(reason["total"])}, {reason["cause"].text()}});
  page.section("Hosts that cannot", rows);
}

void write_tokens(const Field& answer, bool /*verbose*/, Page& page) {
  Rows rows;
  for (const auto& token : items_of(answer["tokens"])) {
    rows.push_back({{token["id"].text(), Style::bold},
                    {token["role"].text()},
                    {token["name"].text()},
                    {listed(token["hosts"])},
                    {token["revoked"].given() ? "revoked" : "since " + minute_of(token["created"]), Style::dim}});
  }
  page.section("Tokens", rows);
}

void write_new_token(const Field& answer, bool /*verbose*/, Page& page) { page.line({{answer["token"].text()}}); }

void write_removal(const Field& answer, bool /*verbose*/, Page& page) {
  page.line({{"Removed: " + figure(answer["removed"]) + "."}});
}

}  // namespace syclcheck

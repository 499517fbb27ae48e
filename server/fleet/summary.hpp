#pragma once

#include "core/fleet/assessment.hpp"
#include "core/fleet/facets.hpp"

namespace syclcheck {

// All of an assessment that lists and overviews need. It is stored, so that a start judges nothing again.
struct Summary {
  struct Trouble {
    std::string rule;
    Severity severity = Severity::error;
    std::string cause;
  };
  struct Pair {
    std::string compiler;
    std::string toolkit;
    Result result = Result::unknown;
  };
  struct Build {
    std::string command;
    Status status = Status::unknown;
  };

  Status status = Status::unknown;
  std::vector<Trouble> findings;
  Facets facets;
  std::vector<Pair> pairs;
  std::vector<Build> builds;
  Strings stamps;     // Of its compilers, by which validations find it.
  std::string group;  // The same for hosts with the same facets, status and findings.
};

Strings compiler_stamps(const Inventory& inventory);
std::string group_of(const Summary& summary);

Summary summarise_assessment(const Inventory& inventory, const Assessment& assessment);

Json troubles_to_json(const std::vector<Summary::Trouble>& findings);
// Those of `a` that `b` does not have.
std::vector<Summary::Trouble> troubles_only_in(const Summary& a, const Summary& b);

std::string summary_to_text(const Summary& summary);
Summary summary_from_text(const std::string& text);

}  // namespace syclcheck

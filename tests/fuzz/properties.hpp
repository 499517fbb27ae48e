#pragma once

#include <functional>

#include "core/judge/verdict.hpp"
#include "core/util/error.hpp"

// What must hold whatever the input. Each throws std::logic_error if it does not.
namespace syclcheck::fuzz {

void require(bool holds, std::string_view property);

// It is UTF-8, and has no control characters but line ends and tabs.
void require_plain_text(std::string_view text, std::string_view what);

// For reading back what we wrote ourselves: an InputError is a fault.
void require_accepted(const std::function<void()>& read);

// Renders it in one format, which `choice` picks: doing all would leave less time for other inputs.
void require_rendering(const Verdict& verdict, const Inventory& inventory, size_t choice);

}  // namespace syclcheck::fuzz

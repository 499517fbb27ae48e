#pragma once

#include "client/invocation.hpp"
#include "core/probe/cache.hpp"
#include "core/probe/machine.hpp"

namespace syclcheck {

// For exactly this command line.
std::string reply_key(const Strings& arguments, bool colour);
// For a verdict that is the same whatever the command's sources and outputs are called; empty if this one is not.
std::string reply_key_for_any_file(const Invocation& invocation, const Command& command);

std::optional<Reply> find_reply(const Cache& cache, const std::string& key);
// As find_reply, and stores it under the `other` key too, where it also rests on what the machine has read.
std::optional<Reply> copy_reply(const Cache& cache, const std::string& key, const std::string& other,
                                const Machine& machine);
void store_reply(const Cache& cache, const Strings& keys, const Reply& reply, const Machine& machine);

}  // namespace syclcheck

#pragma once

#include <optional>

#include "core/probe/dependencies.hpp"

namespace syclcheck {

// Answers kept in the user's cache folder, each with everything that it was made from. An entry is used only while
// all of that still holds. Nothing here fails: a missing, damaged or read-only cache only costs time.
//
// This file is all that runs on a hit, so it uses nothing that is slow to start.
class Cache {
 public:
  // Entries are private to this program file, user, host, boot, working folder and the variables that probes read.
  explicit Cache(const Environment& environment);

  // The answer stored for `question`. If `dependencies` is given, it receives what the answer was made from.
  std::optional<std::string> find(std::string_view question, Dependencies* dependencies = nullptr) const;
  void store(const Strings& questions, std::string_view answer, const Dependencies& dependencies) const;
  // As find, and stores the answer for the `other` question too, where it also rests on `more`.
  std::optional<std::string> copy(std::string_view question, std::string_view other, const Dependencies& more) const;

 private:
  struct Entry {
    std::string answer;
    std::string rechecks;  // As they are stored.
  };

  std::optional<Entry> read(std::string_view question, Dependencies* dependencies) const;
  void write(std::string_view question, const Entry& entry) const;
  std::string path_of(const std::string& key) const;

  std::string m_folder;  // Empty if the user has none.
  std::string m_context;
};

}  // namespace syclcheck

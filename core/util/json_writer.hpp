#pragma once

// RapidJSON 1.1.0 asks whether its empty stack has room by adding to a null pointer, at which UBSan would stop.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include "core/util/json.hpp"
#include "core/util/strings.hpp"

namespace syclcheck {

// Writes one line of JSON, several times as fast as building a Json and dumping it. Text is mended as by dump_json().
class JsonWriter {
 public:
  void value(bool flag) { m_writer.Bool(flag); }
  void value(size_t number) { m_writer.Uint64(number); }
  void value(std::string_view text);
  void value(const std::string& text) { value(std::string_view(text)); }
  void value(const Json& document);
  template <typename Item>
  void value(const std::vector<Item>& items) {
    m_writer.StartArray();
    for (const Item& item : items) value(item);
    m_writer.EndArray();
  }

  // The next value is a member of that name, which is ASCII.
  JsonWriter& key(std::string_view name) {
    m_writer.Key(name.data(), static_cast<rapidjson::SizeType>(name.size()));
    return *this;
  }

  template <typename Value>
  void member(std::string_view name, const Value& content) {
    key(name).value(content);
  }

  template <typename WriteMembers>
  void object(const WriteMembers& write) {
    m_writer.StartObject();
    write();
    m_writer.EndObject();
  }

  // A list with an object for each item; `write(*this, item)` gives its members.
  template <typename Items, typename WriteMembers>
  void objects(const Items& items, const WriteMembers& write) {
    m_writer.StartArray();
    for (const auto& item : items) object([&] { write(*this, item); });
    m_writer.EndArray();
  }

  std::string text() const { return {m_buffer.GetString(), m_buffer.GetSize()}; }

 private:
  rapidjson::StringBuffer m_buffer{nullptr, 16384};
  rapidjson::Writer<rapidjson::StringBuffer> m_writer{m_buffer};
};

}  // namespace syclcheck

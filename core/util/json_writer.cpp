#include "core/util/json_writer.hpp"

#include <nlohmann/json.hpp>

namespace syclcheck {

void JsonWriter::value(std::string_view text) {
  if (!is_ascii(text)) return value(Json(text));
  m_writer.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
}

void JsonWriter::value(const Json& document) {
  const std::string text = dump_json(document, -1);
  m_writer.RawValue(text.data(), text.size(), rapidjson::kObjectType);
}

}  // namespace syclcheck

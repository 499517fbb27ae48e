#include "core/util/url.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cstdint>

namespace syclcheck {

std::optional<std::string> percent_decode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i];
      continue;
    }
    const auto digits = text.substr(i + 1, 2);
    std::uint8_t byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) return std::nullopt;
    decoded += static_cast<char>(byte);
    i += 2;
  }
  return decoded;
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  std::string encoded;
  for (const char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalnum(byte) != 0 || contains("-._~", {&c, 1}) || contains(keep, {&c, 1})) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", byte);
    }
  }
  return encoded;
}

std::optional<std::vector<std::pair<std::string, std::string>>> parse_query(std::string_view query) {
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const std::string_view parameter : split(replace_all(query, "+", "%20"), "&")) {
    const size_t equals = std::min(parameter.find('='), parameter.size());
    auto name = percent_decode(parameter.substr(0, equals));
    auto value = percent_decode(parameter.substr(std::min(equals + 1, parameter.size())));
    if (!name || !value) return std::nullopt;
    parameters.emplace_back(std::move(*name), std::move(*value));
  }
  return parameters;
}

std::optional<HostAndPort> split_authority(std::string_view authority) {
  const bool bracketed = consume(authority, "[");
  const size_t end = std::min(authority.find(bracketed ? ']' : ':'), authority.size());
  const std::string_view host = authority.substr(0, end);
  std::string_view port = authority.substr(end);
  if (host.empty() || (bracketed && !consume(port, "]"))) return std::nullopt;
  const auto in_name = [&](const char& c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains(bracketed ? ":." : "-._", {&c, 1});
  };
  if (!std::ranges::all_of(host, in_name)) return std::nullopt;
  if (port.empty()) return HostAndPort{lower(host), {}};
  if (!consume(port, ":")) return std::nullopt;
  std::uint16_t number = 0;
  const auto [after, error] = std::from_chars(port.begin(), port.end(), number);
  if (error != std::errc() || after != port.end()) return std::nullopt;
  return HostAndPort{lower(host), std::string(port)};
}

}  // namespace syclcheck

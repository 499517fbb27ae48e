#include "core/util/json.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "core/util/error.hpp"
#include "core/util/strings.hpp"

namespace syclcheck {
namespace {

// Builds a document in one pass, within the limits. The library's own builder would search all of an object's members
// for each new one, and copy them whenever the object grows.
class DocumentBuilder final : public nlohmann::json_sax<Json> {
 public:
  explicit DocumentBuilder(const std::string& what) : m_what(what) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& value) override { return add(value); }
  bool key(string_t& name) override {
    m_names.push_back(name);
    return true;
  }
  bool start_object(size_t /*size*/) override { return descend(); }
  bool start_array(size_t /*size*/) override { return descend(); }

  bool end_array() override {
    const auto first = ascend();
    return close(first, Json::array_t(std::make_move_iterator(first), std::make_move_iterator(m_values.end())));
  }

  bool end_object() override {
    const auto first = ascend();
    const auto names = m_names.end() - (m_values.end() - first);
    m_order.resize(static_cast<size_t>(m_names.end() - names));
    std::iota(m_order.begin(), m_order.end(), 0);
    // Of equal names, the last counts.
    std::ranges::sort(m_order, [&](int a, int b) { return std::tie(names[a], b) < std::tie(names[b], a); });
    Json::object_t object;
    object.reserve(m_order.size());
    for (const int index : m_order) {
      if (object.empty() || object.back().first != names[index])
        object.emplace_back(std::move(names[index]), std::move(first[index]));
    }
    m_names.erase(names, m_names.end());
    return close(first, std::move(object));
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    throw InputError(m_what + " is not valid JSON in UTF-8: " + json_error_text(error));
  }

  Json take() { return std::move(m_values.front()); }

 private:
  using Place = Json::array_t::iterator;

  void count() {
    if (++m_count > k_most_json_values) throw InputError(m_what + " holds more than the limit of 1,000,000 values");
  }
  bool add(Json value) {
    count();
    m_values.push_back(std::move(value));
    return true;
  }
  bool descend() {
    if (m_starts.size() == k_deepest_json)
      throw InputError(m_what + " is nested deeper than " + std::to_string(k_deepest_json) + " levels");
    count();
    m_starts.push_back(std::ssize(m_values));
    return true;
  }
  Place ascend() {
    const auto first = m_values.begin() + m_starts.back();
    m_starts.pop_back();
    return first;
  }
  bool close(Place first, Json container) {
    m_values.erase(first, m_values.end());
    m_values.push_back(std::move(container));
    return true;
  }

  const std::string& m_what;
  size_t m_count = 0;
  // What the open lists and objects hold so far, and where the values of each begin.
  Json::array_t m_values;
  Strings m_names;
  std::vector<std::ptrdiff_t> m_starts;
  std::vector<int> m_order;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& what) {
  DocumentBuilder builder(what);
  Json::sax_parse(text, &builder);
  return builder.take();
}

std::string json_error_text(const std::exception& error) {
  constexpr size_t k_longest = 300;
  std::string_view message = error.what();
  // What follows quotes the input, which may be no text at all.
  message = message.substr(0, message.find("; last read:"));
  return printable(trim(message.substr(message.find(']') + 1, k_longest)));
}

std::string dump_json(const Json& document, int indent) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace syclcheck

#include "front/hook/fields.hpp"

#include "base/text.hpp"
#include "front/common/json.hpp"

namespace argvet {
namespace {

/// nlohmann's SAX interface.
class Collector {
 public:
  explicit Collector(std::vector<PayloadFields::Field>& fields) : fields_(fields) {}

  bool string(std::string& value) {
    if (depth_ > kDepth || depth_ == 0 || (in_array_ && depth_ == kDepth && taken_)) return true;
    fields_.push_back({depth_ == 1 ? keys_[0] : concat({keys_[0], ".", keys_[1]}), std::move(value)});
    return taken_ = true;
  }
  bool boolean(bool value) {
    std::string text = value ? "true" : "false";
    return depth_ < kDepth || string(text);
  }
  bool key(std::string& name) {
    if (depth_ <= kDepth) keys_[depth_ - 1] = name.substr(0, kMostKeyBytes);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return enter(false); }
  bool start_array(std::size_t /*size*/) { return enter(true); }
  bool end_object() { return leave(); }
  bool end_array() { return leave(); }
  bool null() { return true; }
  bool number_integer(std::int64_t /*value*/) { return true; }
  bool number_unsigned(std::uint64_t /*value*/) { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) { return true; }
  bool binary(Json::binary_t& /*value*/) { return true; }
  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
    fault = position;
    return false;
  }

  std::size_t fault = 0;

 private:
  static constexpr std::size_t kDepth = 2;
  static constexpr std::size_t kMostKeyBytes = 32;

  bool enter(bool array) {
    if (++depth_ == kDepth) {
      in_array_ = array;
      taken_ = false;
      keys_[1].clear();
    }
    return true;
  }
  bool leave() {
    --depth_;
    return true;
  }

  std::vector<PayloadFields::Field>& fields_;
  std::string keys_[kDepth];
  std::size_t depth_ = 0;
  bool in_array_ = false;
  bool taken_ = false;
};

}  // namespace

PayloadFields::PayloadFields(std::string_view json) {
  parse(json);
  if (!error_.empty()) parse(with_whole_characters(json));
}

void PayloadFields::parse(std::string_view json) {
  fields_.clear();
  Collector collector(fields_);
  const bool whole = Json::sax_parse(json, &collector);
  error_ = whole ? "" : "is not valid JSON at byte " + std::to_string(collector.fault);
}

const std::string* PayloadFields::find(std::string_view path) const {
  // Of two equal keys the last counts, as it does for the hosts.
  for (auto field = fields_.rbegin(); field != fields_.rend(); ++field) {
    if (field->path == path) return &field->value;
  }
  return nullptr;
}

std::string_view PayloadFields::first_of(std::string_view paths) const {
  for (const std::string_view path : Split(paths, '|')) {
    if (const std::string* value = find(path); value != nullptr && !value->empty()) return *value;
  }
  return {};
}

}  // namespace argvet

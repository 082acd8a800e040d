#include "hosts/common/fields.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/json/json.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

/// The part of nlohmann's SAX interface that both readers here have in common.
struct StringReader {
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
};

class MemberStrings : public StringReader {
 public:
  explicit MemberStrings(std::string_view name) : name_(name) {}

  bool string(std::string& value) {
    const bool wanted = name_.empty() || (!keys_.empty() && keys_.front() == name_);
    if (wanted) found.emplace_back(keys_.empty() ? "" : keys_.back(), std::move(value));
    return true;
  }
  bool boolean(bool /*value*/) { return true; }
  bool key(std::string& name) {
    keys_.back() = shortened(name, kMostKeyBytes);
    return true;
  }
  bool start_object(std::size_t /*size*/) {
    keys_.emplace_back();
    return true;
  }
  bool end_object() {
    keys_.pop_back();
    return true;
  }
  bool start_array(std::size_t /*size*/) { return true; }
  bool end_array() { return true; }

  std::vector<std::pair<std::string, std::string>> found;

 private:
  /// A key is copied for each element of its array.
  static constexpr std::size_t kMostKeyBytes = 64;

  std::string_view name_;
  std::vector<std::string> keys_;
};

class Collector : public StringReader {
 public:
  explicit Collector(std::vector<PayloadFields::Field>& fields) : fields_(fields) {}

  bool string(std::string& value) {
    if (depth_ == 0 || depth_ > kMostDepth || (depth_ > 2 && ++nested_ > kMostNested)) return true;
    if (depth_ == 2 && in_array_ && std::exchange(taken_, true)) return true;
    std::string path = keys_[0];
    for (std::size_t level = 1; level < depth_; ++level) path += concat({".", keys_[level]});
    fields_.push_back({std::move(path), std::move(value)});
    return true;
  }
  bool number_unsigned(std::uint64_t value) {
    if (depth_ != 2 || keys_[1].empty()) return true;
    keys_[1] += '#';
    std::string text = std::to_string(value);
    return string(text);
  }
  bool boolean(bool value) {
    std::string text = value ? "true" : "false";
    return depth_ != 2 || string(text);
  }
  bool key(std::string& name) {
    if (depth_ <= kMostDepth) keys_[depth_ - 1] = name.substr(0, kMostKeyBytes);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return enter(false); }
  bool start_array(std::size_t /*size*/) { return enter(true); }
  bool end_object() { return leave(); }
  bool end_array() { return leave(); }

 private:
  static constexpr std::size_t kMostDepth = 4;
  /// Of strings below the second level.
  static constexpr std::size_t kMostNested = 4096;
  static constexpr std::size_t kMostKeyBytes = 32;

  bool enter(bool array) {
    if (++depth_ <= kMostDepth) keys_[depth_ - 1].clear();
    if (depth_ == 2) {
      in_array_ = array;
      taken_ = false;
    }
    return true;
  }
  bool leave() {
    --depth_;
    return true;
  }

  std::vector<PayloadFields::Field>& fields_;
  std::string keys_[kMostDepth];
  std::size_t nested_ = 0;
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

std::vector<std::string> PayloadFields::all(std::string_view path) const {
  if (!path.ends_with('.') && !contains(path, "..")) {
    const std::string* value = find(path);
    return value != nullptr ? std::vector{*value} : std::vector<std::string>();
  }
  std::vector<std::string> values;
  for (const Field& field : fields_) {
    if (field.path == path) values.push_back(field.value);
  }
  return values;
}

std::string_view PayloadFields::first_of(std::string_view paths) const {
  for (const std::string_view path : Split(paths, '|')) {
    if (const std::string* value = find(path); value != nullptr && !value->empty()) return *value;
  }
  return {};
}

std::vector<std::pair<std::string, std::string>> strings_within(std::string_view json, std::string_view name) {
  MemberStrings strings(name);
  Json::sax_parse(with_whole_characters(json), &strings);
  return std::move(strings.found);
}

}  // namespace argvet

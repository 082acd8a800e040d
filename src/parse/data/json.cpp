#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.hpp"
#include "parse/data/data.hpp"

namespace argvet {
namespace {

/// Builds the tree from the parser's events. They come without offsets, but in the order of the text, so each string
/// is the next one in it.
class JsonBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  DataNode take_root() { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add_scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add_scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add_scalar(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& source) override { return add_scalar(source); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool string(string_t& /*value*/) override { return add({.kind = DataNode::Kind::scalar, .scalar = next_string()}); }
  bool key(string_t& name) override {
    next_string();
    key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(DataNode::Kind::table); }
  bool start_array(std::size_t /*size*/) override { return open(DataNode::Kind::list); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool parse_error(std::size_t end, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) override {
    end = std::min(end, text_.size());
    throw Unreadable(Unreadable::kUnparsable, "It is not valid JSON", {end - std::min<std::size_t>(end, 1), end});
  }

 private:
  MappedText next_string() {
    while (text_[at_ = text_.find_first_of("\"/", at_)] == '/') {
      at_ = text_[at_ + 1] == '*' ? text_.find("*/", at_ + 2) + 2 : text_.find_first_of("\r\n", at_);
    }
    MappedText value;
    for (++at_;; at_ = append_escape(value, text_, at_)) {
      const std::size_t end = text_.find_first_of("\"\\", at_);
      value.copy(text_, {at_, end});
      if (text_[at_ = end] == '"') break;
    }
    ++at_;
    return value;
  }

  bool add(DataNode node) {
    budget_.spend(2, {at_, at_});
    node.key = std::exchange(key_, {});
    last_ = open_.empty() ? &(root_ = std::move(node)) : &open_.back()->items.emplace_back(std::move(node));
    return true;
  }

  bool add_scalar(std::string text) { return add({.kind = DataNode::Kind::scalar, .scalar = {std::move(text)}}); }

  bool open(DataNode::Kind kind) {
    const std::size_t most = budget_.limits().nesting;
    if (open_.size() >= most) throw past_limit(most, "levels of nesting", "nesting", {at_, at_});
    add({.kind = kind});
    open_.push_back(last_);
    return true;
  }

  std::string_view text_;
  Budget& budget_;
  std::size_t at_ = 0;
  DataNode root_;
  DataNode* last_ = nullptr;
  std::vector<DataNode*> open_;
  std::string key_;
};

}  // namespace

DataNode read_json(std::string_view text, Budget& budget) {
  budget.spend_on_text(text.size() * 4, {});
  JsonBuilder builder(text, budget);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true);
  return builder.take_root();
}

}  // namespace argvet

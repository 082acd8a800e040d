#include "front/check/tree.hpp"

#include <algorithm>

#include "base/json/json.hpp"
#include "base/text.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostIndentedLevels = 40;
constexpr std::size_t kMostLeafBytes = 60;

std::size_t depth_after(std::span<const ConcreteNode> tree, std::size_t index) {
  return index + 1 < tree.size() ? tree[index + 1].depth : 0;
}

}  // namespace

std::string render_tree(std::span<const ConcreteNode> tree, std::string_view command) {
  std::string text;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const auto& [type, span, masked, depth] = tree[index];
    const std::string_view source = span.of(command);
    text.append(2 * std::min(depth, kMostIndentedLevels), ' ');
    text += concat({type, " ", std::to_string(span.start), "-", std::to_string(span.end), masked ? " masked" : ""});
    const bool is_leaf = depth_after(tree, index) <= depth;
    if (is_leaf && !source.empty() && source != type) text += "  " + printable(shortened(source, kMostLeafBytes));
    text += '\n';
  }
  return text;
}

std::string tree_json(std::span<const ConcreteNode> tree) {
  std::string json;
  for (std::size_t index = 0; index < tree.size(); ++index) {
    const ConcreteNode& node = tree[index];
    if (json.ends_with('}')) json += ',';
    json += concat({R"({"type":)", json_string(node.type), R"(,"start":)", std::to_string(node.span.start),
                    R"(,"end":)", std::to_string(node.span.end), R"(,"children":[)"});
    for (std::size_t open = node.depth + 1; open > depth_after(tree, index); --open) json += "]}";
  }
  return json;
}

}  // namespace argvet

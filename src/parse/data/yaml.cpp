#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "parse/data/data.hpp"
#include "parse/tree_sitter.hpp"

namespace argvet {
namespace {

Span span_of_node(TSNode node) { return {ts_node_start_byte(node), ts_node_end_byte(node)}; }

std::vector<TSNode> children_of(TSNode node) {
  std::vector<TSNode> children;
  TreeCursor cursor(node);
  for (bool more = cursor.to_first_child(); more; more = cursor.to_next_sibling()) children.push_back(cursor.node());
  return children;
}

/// A plain or quoted scalar, whose line breaks fold into spaces. `quote` is 0 for a plain one.
MappedText folded_scalar(std::string_view file, Span body, char quote) {
  MappedText value;
  file = file.substr(0, body.end);
  const auto skip = [&](std::string_view set, std::size_t at) {
    return std::min(file.find_first_not_of(set, at), body.end);
  };
  const std::string_view special = quote == '"' ? "\n\\" : quote == '\'' ? "\n'" : "\n";
  for (std::size_t at = body.start; at < body.end;) {
    const std::size_t next = std::min(file.find_first_of(special, at), body.end);
    std::size_t end = next;
    while (file.substr(next).starts_with('\n') && end > at && contains(" \t", file[end - 1])) --end;
    value.copy(file, {at, end});
    if (next == body.end) break;
    if (file[next] == '\n') {
      at = skip(" \t\n", next);
      const auto breaks = static_cast<std::size_t>(std::ranges::count(file.substr(next, at - next), '\n'));
      value.append(breaks == 1 ? " " : std::string(breaks - 1, '\n'), {end, at});
    } else if (file[next] == '\'') {
      value.append("'", {next, at = next + 2});
    } else {
      at = file.substr(next).starts_with("\\\n") ? skip(" \t", next + 2) : append_escape(value, file, next);
    }
  }
  return value;
}

/// The scalar after `|` or `>`. Its indentation is that of its least indented line.
MappedText block_scalar(std::string_view file, Span block) {
  const bool folds = file[block.start] == '>';
  file = file.substr(0, block.end);
  std::vector<Span> lines;
  std::size_t indentation = npos;
  for (Span line = line_from(file, block.start); line.end < file.size();) {
    lines.push_back(line = line_from(file, line.end + 1));
    indentation = std::min(indentation, line.of(file).find_first_not_of(' '));
  }
  const auto is_blank = [&](Span line) { return line.size() <= indentation; };
  const auto may_fold = [&](Span line) {
    return folds && !is_blank(line) && !contains(" \t", file[line.start + indentation]);
  };
  MappedText value;
  const Span* previous = nullptr;
  for (const Span& line : lines) {
    if (is_blank(line)) continue;
    if (previous != nullptr) {
      const auto breaks = static_cast<std::size_t>(&line - previous) - (may_fold(*previous) && may_fold(line) ? 1 : 0);
      value.append(breaks == 0 ? " " : std::string(breaks, '\n'), {previous->end, previous->end + 1});
    }
    value.copy(file, {line.start + indentation, line.end});
    previous = &line;
  }
  return value;
}

class YamlConverter {
 public:
  YamlConverter(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  DataNode convert(TSNode node) {
    const Span span = span_of_node(node);
    const Budget::Level level(budget_, span);
    const std::string_view type = ts_node_type(node);
    if (type.ends_with("_scalar")) return {.kind = DataNode::Kind::scalar, .scalar = scalar_of(type, span)};
    budget_.spend(4, span);
    if (type == "alias") {
      const auto anchor = anchors_.find(name_at(span));
      return anchor == anchors_.end() ? DataNode() : convert(anchor->second);
    }
    if (type.ends_with("_mapping")) return table_of(node);
    if (type.ends_with("_sequence")) {
      DataNode list{.kind = DataNode::Kind::list};
      for (const TSNode child : children_of(node)) {
        if (is_value(child)) list.items.push_back(convert(child));
      }
      return list;
    }
    // The rest only wrap a value: a stream, a document, an item, or a node with its anchor and tag.
    std::string_view anchor;
    for (const TSNode child : children_of(node)) {
      if (std::string_view(ts_node_type(child)) == "anchor") anchor = name_at(span_of_node(child));
      if (!is_value(child)) continue;
      DataNode value = convert(child);
      if (!anchor.empty()) anchors_.insert_or_assign(anchor, child);
      return value;
    }
    return {};
  }

 private:
  static bool is_value(TSNode node) {
    const std::string_view type = ts_node_type(node);
    return ts_node_is_named(node) && !is_one_of(type, "comment|anchor|tag") && !type.ends_with("_directive");
  }

  /// What follows `&` or `*`.
  std::string_view name_at(Span span) const { return text_.substr(span.start + 1, span.size() - 1); }

  MappedText scalar_of(std::string_view type, Span span) {
    budget_.spend_on_text(span.size() * 4, span);
    if (type == "block_scalar") return block_scalar(text_, span);
    if (type == "plain_scalar") return folded_scalar(text_, span, 0);
    return folded_scalar(text_, {span.start + 1, span.end - 1}, text_[span.start]);
  }

  DataNode field_of(TSNode pair, std::string_view name) {
    const TSNode field = ts_node_child_by_field_name(pair, name.data(), static_cast<std::uint32_t>(name.size()));
    return ts_node_is_null(field) ? DataNode() : convert(field);
  }

  DataNode table_of(TSNode node) {
    DataNode table{.kind = DataNode::Kind::table};
    for (const TSNode pair : children_of(node)) {
      if (!std::string_view(ts_node_type(pair)).ends_with("_pair")) continue;
      std::string key = field_of(pair, "key").scalar.text;
      DataNode value = field_of(pair, "value");
      if (key != "<<") {
        table.items.emplace_back(std::move(value)).key = std::move(key);
        continue;
      }
      // Merged entries go first, where the table's own override them.
      for (const DataNode& merged : value.as_list()) {
        budget_.spend(table.items.size(), span_of_node(pair));
        table.items.insert(table.items.begin(), merged.items.begin(), merged.items.end());
      }
    }
    return table;
  }

  std::string_view text_;
  Budget& budget_;
  std::map<std::string_view, TSNode> anchors_;
};

/// An error's node may start far above the fault, but it ends near it.
Span first_yaml_error(TSNode root) {
  TreeCursor cursor(root);
  Span error = span_of_node(root);
  while (cursor.to_first_child()) {
    while (!ts_node_has_error(cursor.node())) {
      if (!cursor.to_next_sibling()) return {error.end, error.end};
    }
    error = span_of_node(cursor.node());
  }
  return {error.end, error.end};
}

}  // namespace

DataNode read_yaml(std::string_view text, Budget& budget) {
  const ConcreteTree tree(Grammar::yaml, text, budget, {});
  if (ts_node_has_error(tree.root())) {
    throw Unreadable(Unreadable::kUnparsable, "It is not valid YAML", first_yaml_error(tree.root()));
  }
  return YamlConverter(text, budget).convert(tree.root());
}

}  // namespace argvet

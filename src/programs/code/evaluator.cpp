#include "programs/code/evaluator.hpp"

#include <array>
#include <utility>

#include "programs/code/library.hpp"

namespace argvet::code {

/// A function that the code defines.
struct Closure {
  const Node* node;
  Variables::Scope* scope;
  /// Something may call it: it has no name, or the code uses its name.
  bool is_reachable = true;
  bool is_running = false;
  bool has_run = false;
};

namespace {

using Kind = Node::Kind;

/// Code that tests each match of a pattern acts on only some of them.
Value as_seen_by(const Node& body, const Value& value) {
  return body.branches && value.word.has(Part::Kind::pattern) ? Value{.key = value.key, .range = value.range} : value;
}

class Evaluator {
 public:
  explicit Evaluator(Process& process)
      : process_(process), arena_(process.call.arena), budget_(process.call.budget), scope_(&process.globals) {}

  void run(const Node& root) {
    value_of(root);
    for (bool more = true; std::exchange(more, false);) {
      budget_.spend(closures_.size(), process_.call.span);
      // Running one may define or reach another.
      for (std::size_t at = 0; at < closures_.size(); ++at) {  // NOLINT(modernize-loop-convert)
        if (closures_[at].has_run || !closures_[at].is_reachable) continue;
        call_back(closures_[at], {});
        more = true;
      }
    }
  }

 private:
  Value value_of(const Node& node) {
    const Budget::Level level(budget_, process_.call.span);
    budget_.spend(1, process_.call.span);
    ++depth_;
    Value value = by_kind(node);
    --depth_;
    if (node.kind != Kind::pair) value.key = {};
    value.range = node.range;
    return value;
  }

  Value by_kind(const Node& node) {
    switch (node.kind) {
      case Kind::verbatim: return text_value(process_.written(node.range));
      case Kind::decoded: return text_value(process_.literal(node.text, node.range));
      case Kind::number: return {.kind = Value::Kind::number, .word = process_.written(node.range)};
      case Kind::string: return string_of(node);
      case Kind::list: return list_value(items_of(node.children));
      case Kind::record: return {.kind = Value::Kind::record, .items = items_of(node.children)};
      case Kind::pair: return with_key(value_of(node[0]), node.text);
      case Kind::name: return variable(node.text);
      case Kind::module: return name_value(node.text);
      case Kind::member: return member_of(process_, value_of(node[0]), node.text, node.range);
      case Kind::index: return index_of(node);
      case Kind::call: return call_of(node);
      case Kind::operation: return operation_of(node);
      case Kind::function:
        return {.kind = Value::Kind::function, .closure = &closures_.emplace_back(Closure{&node, scope_})};
      case Kind::assign:
      case Kind::declare: return assignment_of(node);
      case Kind::import_all: opened_modules_.push_back(node.text); break;
      case Kind::result: note_result(value_of(node[0])); break;
      case Kind::loop: run_loop(node); break;
      case Kind::branch: process_.variables.in_branch([&] { run_children(node); }); break;
      case Kind::spread:
      case Kind::other: run_children(node); break;
    }
    return {};
  }

  void run_children(const Node& node) {
    for (const Node* child : node.children) value_of(*child);
  }
  static Value with_key(Value value, std::string_view key) {
    value.key = key.empty() ? kComputed : key;
    return value;
  }
  void note_result(const Value& value) { result_ = result_ ? Value{} : value; }

  Value string_of(const Node& node) {
    if (node.children.empty()) return text_value(process_.literal("", node.range));
    std::vector<Value> pieces;
    for (const Node* child : node.children) pieces.push_back(value_of(*child));
    return process_.joined(pieces, "");
  }

  std::span<const Value> items_of(std::span<const Node* const> nodes) {
    std::vector<Value> items;
    for (const Node* node : nodes) {
      const bool is_spread = node->kind == Kind::spread;
      const Value value = value_of(is_spread ? (*node)[0] : *node);
      // Perl's lists do not nest.
      const bool opens = is_spread || (process_.language == Language::perl && value.is_list());
      if (items.size() > kMostItems) continue;
      if (items.size() == kMostItems || (is_spread && !value.is_list() && value.kind != Value::Kind::record)) {
        items.push_back({.kind = Value::Kind::several, .range = node->range});
      } else if (opens) {
        budget_.spend(value.items.size(), process_.call.span);
        items.insert(items.end(), value.items.begin(), value.items.end());
      } else {
        items.push_back(value);
      }
    }
    return arena_.keep_all(items);
  }

  Value variable(std::string_view name) {
    if (const std::optional<Value> value = process_.variables.find(*scope_, name)) {
      if (value->closure != nullptr) value->closure->is_reachable = true;
      return *value;
    }
    for (const std::string_view module : opened_modules_) {
      budget_.spend(8, process_.call.span);
      const std::string_view full = arena_.join({module, ".", name});
      if (find_function(process_.language, full) != nullptr || is_one_of(full, "os.path|os.environ"))
        return name_value(full);
    }
    return name_value(name);
  }

  Value index_of(const Node& node) {
    const Value container = value_of(node[0]);
    return item_of(process_, container, value_of(node[1]), node.range);
  }

  Value operation_of(const Node& node) {
    Value left = value_of(node[0]);
    for (const Node* operand : node.children.subspan(1)) {
      const Value right = value_of(*operand);
      if (node.text != "or") {
        left = operate(process_, node.text, left, right);
        left.range = {node.range.start, operand->range.end};
      }
    }
    return node.text != "or" || (left.is_text() && is_empty(left.word) == Answer::no) ? left : Value{};
  }

  Value assignment_of(const Node& node) {
    const Value value = value_of(node[1]);
    if (node[0].kind == Kind::name && node[1].kind == Kind::function) value.closure->is_reachable = false;
    bind(node[0], value, node.kind == Kind::declare);
    return value;
  }

  void bind(const Node& target, const Value& value, bool declares) {
    const Budget::Level level(budget_, process_.call.span);
    budget_.spend(1, process_.call.span);
    if (target.kind == Kind::name) {
      declares ? process_.variables.declare(*scope_, target.text, value)
               : process_.variables.assign(*scope_, target.text, value);
    } else if (target.kind == Kind::member || target.kind == Kind::index) {
      change_item(target, value);
    } else if (target.kind == Kind::pair) {
      bind(target[0], member_of(process_, value, target.text, target.range), declares);
    } else if (target.kind == Kind::record) {
      for (const Node* each : target.children) bind(*each, value, declares);
    } else {
      const bool fits = target.kind == Kind::list && value.is_list() && value.items.size() == target.children.size();
      for (std::size_t at = 0; at < target.children.size(); ++at)
        bind(target[at], fits ? value.items[at] : Value{}, declares);
    }
  }

  void change_item(const Node& target, const Value& value) {
    const Value container = value_of(target[0]);
    const std::string_view key = target.kind == Kind::member ? target.text : value_of(target[1]).word.text;
    if (is_environment(container)) return process_.set_environment(key, value);
    const Node* root = &target[0];
    while (root->kind == Kind::member || root->kind == Kind::index) root = &(*root)[0];
    if (container.kind != Value::Kind::name && root->kind == Kind::name) bind(*root, {}, false);
  }

  /// One round with a value that is not known, unless the items are. Rounds stop when the budget runs low.
  template <class Round>
  void for_each_round(const Value& list, const Round& round) {
    for (const Value& item : list.is_list() && !list.items.empty() ? list.items : std::span(&unknown_, 1)) {
      const bool is_last = budget_.running_low();
      round(item.kind == Value::Kind::several ? unknown_ : item);
      if (is_last) return;
    }
  }

  void run_loop(const Node& node) {
    for_each_round(value_of(node[1]), [&](const Value& item) {
      process_.variables.in_branch([&] {
        bind(node[0], as_seen_by(node[2], item), true);
        value_of(node[2]);
      });
    });
  }

  Site site_of(const Node& node) {
    std::vector<Value> arguments;
    std::vector<Value> options;
    for (const Value& item : items_of(node.children.subspan(1))) {
      if (!item.key.empty()) {
        options.push_back(item);
      } else if (item.kind == Value::Kind::record) {
        budget_.spend(item.items.size(), process_.call.span);
        options.insert(options.end(), item.items.begin(), item.items.end());
      } else {
        arguments.push_back(item);
      }
    }
    return {
        {}, arena_.keep_all(arguments), {.kind = Value::Kind::record, .items = arena_.keep_all(options)}, node.range};
  }

  Value call_of(const Node& node) {
    const Node& callee = node[0];
    const bool is_method = callee.kind == Kind::member;
    const Value owner = is_method ? value_of(callee[0]) : Value{};
    const Value function = is_method ? member_of(process_, owner, callee.text, callee.range) : value_of(callee);
    if (function.closure != nullptr) return call_closure(*function.closure, items_of(node.children.subspan(1)));

    Site site = site_of(node);
    site.callee = function.kind == Value::Kind::name ? function.name : callee.text;
    Closure* const block = site.arguments.empty() ? nullptr : site.arguments.back().closure;
    if (function.kind == Value::Kind::name) {
      if (const Function* known = find_function(process_.language, function.name))
        return call_library(*known, site, block);
    }
    if (is_method && callee[0].kind == Kind::name) note_change(callee[0], owner, site);
    if (block != nullptr && is_method && is_one_of(callee.text, "forEach|each|map")) {
      for_each_round(owner, [&](const Value& item) { call_back(*block, item); });
    } else if (block != nullptr) {
      // What `import(…)` promises is the module.
      call_back(*block, callee.text == "then" && owner.kind == Value::Kind::name ? owner : Value{});
    }
    return is_method ? call_method(process_, owner, site) : Value{};
  }

  Value call_library(const Function& function, Site site, Closure* block) {
    if (block == nullptr) return function.run(process_, site);
    // Ruby's `chdir` with a block goes back afterwards.
    const Word directory = process_.directory(site.range);
    site.arguments = site.arguments.first(site.arguments.size() - 1);
    const Value value = function.run(process_, site);
    if (process_.language != Language::ruby) {
      call_back(*block, {});
      return {};
    }
    for_each_round(value.is_list() ? value : list_value({&value, 1}),
                   [&](const Value& item) { call_back(*block, item); });
    process_.set_directory(directory);
    return {};
  }

  /// Follows a method that may change the variable it is called on.
  void note_change(const Node& variable, const Value& owner, const Site& site) {
    if (owner.is_list() && is_one_of(site.callee, "append|push|extend")) {
      const Value more = site.callee == "extend" ? site.argument(0) : list_value(site.arguments);
      bind(variable, operate(process_, "+", owner, more), false);
    } else if (owner.is_text() ? site.callee.ends_with('!') || is_one_of(site.callee, "push|concat|prepend|insert")
                               : !owner.items.empty() && !is_one_of(site.callee, "forEach|each|map|join|filter|get")) {
      bind(variable, {}, false);
    }
  }

  /// Runs a function that other code may call, with only its first argument known.
  void call_back(Closure& closure, const Value& first) {
    process_.variables.in_branch([&] {
      call_closure(closure, std::array{first, Value{.kind = Value::Kind::several}});
    });
  }

  /// A function that is not followed here is run at the end, if it has not been by then.
  Value call_closure(Closure& closure, std::span<const Value> arguments) {
    const bool is_deep = depth_ > budget_.limits().nesting / 2;
    if (closure.is_running || is_deep || (closure.has_run && budget_.running_low())) return {};
    budget_.spend(8, process_.call.span);
    closure.is_running = closure.has_run = true;
    Variables::Scope* const caller = std::exchange(scope_, &process_.variables.new_scope(closure.scope));
    const std::optional<Value> earlier = std::exchange(result_, std::nullopt);
    bind_parameters(*closure.node, arguments);
    value_of((*closure.node)[1]);
    closure.is_running = false;
    scope_ = caller;
    return std::exchange(result_, earlier).value_or(Value{});
  }

  void bind_parameters(const Node& function, std::span<const Value> arguments) {
    const auto is_open = [](const Value& each) { return each.kind == Value::Kind::several; };
    const bool has_more = std::ranges::any_of(arguments, is_open);
    std::span<const Value> rest(arguments.begin(),
                                std::ranges::find_if(arguments, [](const Value& each) { return !each.key.empty(); }));
    if (process_.language == Language::perl)
      process_.variables.declare(*scope_, "@_", list_value(arena_.keep_all(rest)));
    for (const Node* parameter : function[0].children) {
      budget_.spend(arguments.size() / 4, process_.call.span);
      const bool has_default = parameter->kind == Kind::declare;
      const Node& target = has_default ? (*parameter)[0] : *parameter;
      if (target.kind == Kind::spread) {
        bind(target[0], list_value(arena_.keep_all(std::exchange(rest, {}))), true);
        continue;
      }
      Value value;
      if (const Value* named = list_value(arguments).find(target.text)) {
        value = *named;
      } else if (!rest.empty() && !is_open(rest.front())) {
        value = rest.front();
        rest = rest.subspan(1);
      } else if (has_default && !has_more) {
        value = value_of((*parameter)[1]);
      }
      bind(target, as_seen_by(function[1], value), true);
    }
  }

  Process& process_;
  Arena& arena_;
  Budget& budget_;
  Variables::Scope* scope_;
  std::deque<Closure> closures_;
  std::vector<std::string_view> opened_modules_;
  /// What the running function has returned so far.
  std::optional<Value> result_;
  std::size_t depth_ = 0;
  const Value unknown_{};
};

}  // namespace

void evaluate(const Node& root, Process& process) { Evaluator(process).run(root); }

}  // namespace argvet::code

#include "programs/code/evaluator.hpp"

#include <array>
#include <unordered_set>
#include <utility>

#include "programs/code/conditions.hpp"
#include "programs/code/library.hpp"

namespace argvet::code {

/// A function that the code defines.
struct Closure {
  const Node* node;
  Variables::Scope* scope;
  /// The variable that it was defined as, if any, and whether the code uses that.
  std::string_view name;
  bool is_used = false;
  bool is_running = false;
  bool has_run = false;
};

namespace {

using Kind = Node::Kind;

/// Functions that call their callback on each item, and others that call theirs without waiting for an outside event.
constexpr std::string_view kIterators = "forEach|each|map|flatMap|flat_map|each_with_index";
constexpr std::string_view kCallsBack = "then|finally|setTimeout|setImmediate|nextTick|Promise|times|tap|run|open";
constexpr std::string_view kOptionParsers = "parse_args|parse_known_args|parseArgs|docopt|minimist|mri|opts";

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
        if (closures_[at].has_run || !is_called_later(closures_[at])) continue;
        call_back(closures_[at], {});
        more = true;
      }
    }
  }

 private:
  /// How the statements at hand were left.
  enum class Jump : std::uint8_t { none, returned, exited };

  /// Whether a function that no followed call ran counts as run. In a file it takes a sign that this start leads
  /// there: a call of a method so named, or a subcommand so named among the arguments.
  bool is_called_later(const Closure& closure) const {
    const std::string_view method = closure.node->text;
    if (!process_.is_file()) return !method.empty() || closure.name.empty() || closure.is_used;
    if (!method.empty() && called_methods_.contains(method)) return true;
    const std::string_view subcommand =
        closure.name.substr(is_one_of(*Split(closure.name, '_'), "cmd|command|do") ? closure.name.find('_') + 1 : 0);
    return closure.is_used && arguments_hold(process_, subcommand) == Answer::yes;
  }

  /// Calls `steps` as something that may not happen. A `return` or an `exit` within it ends only those steps.
  template <class Steps>
  void in_branch(const Steps& steps) {
    const Jump before = std::exchange(jump_, Jump::none);
    process_.variables.in_branch(steps);
    jump_ = before;
  }

  /// The value of `node`, which runs if `reached` says so.
  Value value_if(Answer reached, const Node& node) {
    if (reached == Answer::yes) return value_of(node);
    Value value;
    if (reached == Answer::maybe) in_branch([&] { value = value_of(node); });
    return value;
  }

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
      case Kind::name: return value_of_name(node);
      case Kind::module: return name_value(node.text);
      case Kind::member: return member_of(process_, value_of(node[0]), node.text, node.range);
      case Kind::index: return index_of(node);
      case Kind::call: return call_of(node);
      case Kind::operation: return is_one_of(node.text, "and|or") ? logical_of(node) : operation_of(node);
      case Kind::negation: return truth_value(opposite(value_of(node[0]).truth));
      case Kind::conditional: return conditional_of(node);
      case Kind::choice: run_choice(node); break;
      case Kind::function:
        return {.kind = Value::Kind::function, .closure = &closures_.emplace_back(Closure{&node, scope_})};
      case Kind::assign:
      case Kind::declare: return assignment_of(node);
      case Kind::import_all: opened_modules_.push_back(node.text); break;
      case Kind::result: note_result(value_of(node[0])); break;
      case Kind::loop: run_loop(node); break;
      case Kind::branch: in_branch([&] { run_children(node); }); break;
      case Kind::spread:
      case Kind::other: run_children(node); break;
    }
    return {};
  }

  void run_children(const Node& node) {
    for (const Node* child : node.children) {
      if (jump_ == Jump::none) value_of(*child);
    }
  }
  static Value with_key(Value value, std::string_view key) {
    value.key = key.empty() ? kComputed : key;
    return value;
  }
  void note_result(const Value& value) {
    if (jump_ != Jump::none) return;
    result_ = result_ ? Value{} : value;
    jump_ = Jump::returned;
  }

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

  /// Ruby calls a method by its bare name.
  Value value_of_name(const Node& node) {
    const Value value = variable(node);
    if (process_.language != Language::ruby) return value;
    if (ends_program(value.name)) jump_ = Jump::exited;
    return value.closure != nullptr && !value.closure->node->text.empty() ? call_closure(*value.closure, {}) : value;
  }

  Value variable(const Node& node) {
    const std::string_view name = node.text;
    if (const std::optional<Value> value = process_.variables.find(*scope_, name)) {
      if (value->closure != nullptr) value->closure->is_used = true;
      return *value;
    }
    for (const std::string_view module : opened_modules_) {
      budget_.spend(cost::kRecord, process_.call.span);
      const std::string_view full = arena_.join({module, ".", name});
      if (find_function(process_.language, full) != nullptr || is_one_of(full, "os.path|os.environ"))
        return name_value(full);
    }
    return global_named(process_, name, node.range);
  }

  Value index_of(const Node& node) {
    const Value container = value_of(node[0]);
    return item_of(process_, container, value_of(node[1]), node.range);
  }

  Value operation_of(const Node& node) {
    Value left = value_of(node[0]);
    for (const Node* operand : node.children.subspan(1)) {
      left = operate(process_, node.text, left, value_of(*operand));
      left.range = {node.range.start, operand->range.end};
    }
    return left;
  }

  Value logical_of(const Node& node) {
    const bool is_or = node.text == "or";
    const Value first = value_of(node[0]);
    Answer truth = first.truth;
    for (const Node* operand : node.children.subspan(1)) {
      const Answer next = value_if(is_or ? opposite(truth) : truth, *operand).truth;
      truth = is_or ? std::max(truth, next) : std::min(truth, next);
    }
    if (is_or && first.is_text() && is_empty(first.word) == Answer::no) return first;
    return {.from_arguments = is_or && first.from_arguments, .truth = truth, .variables = is_or ? first.variables : ""};
  }

  Value conditional_of(const Node& node) {
    const Value condition = value_of(node[0]);
    const bool is_switched_off = node[0].kind == Kind::number ? condition.word.text == "0"
                                                              : node[0].kind == Kind::module && node[0].text == "false";
    const Answer holds = is_switched_off ? Answer::no : condition.truth;
    const Value then = value_if(holds, node[1]);
    const Value otherwise = value_if(opposite(holds), node[2]);
    if (holds != Answer::maybe) return holds == Answer::yes ? then : otherwise;
    return {.from_arguments = then.from_arguments || otherwise.from_arguments};
  }

  void run_choice(const Node& node) {
    const Value subject = value_of(node[0]);
    Answer some_arm = Answer::no;
    for (const Node* arm : node.children.subspan(1)) {
      const std::span<const Node* const> values = arm->children.first(arm->children.size() - 1);
      const Answer chosen =
          values.empty() ? opposite(some_arm) : is_among(process_, subject, list_value(items_of(values)));
      some_arm = std::max(some_arm, chosen);
      // A `break` is not followed, so no arm is certain to run to its end.
      value_if(std::min(chosen, Answer::maybe), *arm->children.back());
    }
  }

  Value assignment_of(const Node& node) {
    const Value value = value_of(node[1]);
    if (node[0].kind == Kind::name && node[1].kind == Kind::function) value.closure->name = node[0].text;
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
      const Value unknown{.from_arguments = is_from_arguments(value)};
      for (std::size_t at = 0; at < target.children.size(); ++at)
        bind(target[at], fits ? value.items[at] : unknown, declares);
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
      in_branch([&] {
        bind(node[0], as_seen_by(node[2], item), true);
        value_of(node[2]);
      });
    });
  }

  CallSite site_of(const Node& node) {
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
    const Value function = is_method                   ? member_of(process_, owner, callee.text, callee.range)
                           : callee.kind == Kind::name ? variable(callee)
                                                       : value_of(callee);
    if (function.closure != nullptr) return call_closure(*function.closure, items_of(node.children.subspan(1)));

    CallSite site = site_of(node);
    site.callee = function.kind == Value::Kind::name ? function.name : callee.text;
    Closure* const block = site.arguments.empty() ? nullptr : site.arguments.back().closure;
    if (function.kind == Value::Kind::name) {
      if (const Function* known = find_function(process_.language, function.name))
        return call_library(*known, site, block);
    }
    if (ends_program(function.name)) jump_ = Jump::exited;
    if (is_one_of(callee.text, kOptionParsers)) return {.from_arguments = true};
    if (function.kind == Value::Kind::unknown &&
        (!is_method || owner.kind == Value::Kind::unknown || owner.kind == Value::Kind::record))
      called_methods_.insert(callee.text);
    if (is_method && callee[0].kind == Kind::name) note_change(callee[0], owner, site);
    if (block != nullptr && is_method && is_one_of(callee.text, kIterators)) {
      for_each_round(owner, [&](const Value& item) { call_back(*block, item); });
    } else if (block != nullptr &&
               (!process_.is_file() || is_one_of(callee.text, kCallsBack) || site.callee.starts_with("fs."))) {
      // What `import(…)` promises is the module.
      call_back(*block, callee.text == "then" && owner.kind == Value::Kind::name ? owner : Value{});
    }
    return is_method ? call_method(process_, owner, site) : Value{};
  }

  Value call_library(const Function& function, CallSite site, Closure* block) {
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
  void note_change(const Node& variable, const Value& owner, const CallSite& site) {
    if (owner.is_list() && is_one_of(site.callee, "append|push|extend")) {
      const Value more = site.callee == "extend" ? site.argument(0) : list_value(site.arguments);
      bind(variable, operate(process_, "+", owner, more), false);
    } else if (owner.is_list() && site.callee == "shift" && !owner.items.empty()) {
      bind(variable, owner.items.front().kind == Value::Kind::several ? owner : list_value(owner.items.subspan(1)),
           false);
    } else if (owner.is_text() ? site.callee.ends_with('!') || is_one_of(site.callee, "push|concat|prepend|insert")
                               : !owner.items.empty() &&
                                     !is_one_of(site.callee, "forEach|each|map|join|filter|get|includes|include?")) {
      bind(variable, {}, false);
    }
  }

  /// Runs a function that other code may call, with only its first argument known.
  void call_back(Closure& closure, const Value& first) {
    in_branch([&] { call_closure(closure, std::array{first, Value{.kind = Value::Kind::several}}); });
  }

  /// A function that is not followed here is run at the end, if it has not been by then.
  Value call_closure(Closure& closure, std::span<const Value> arguments) {
    const bool is_deep = depth_ > budget_.limits().nesting / 2;
    if (closure.is_running || is_deep || (closure.has_run && budget_.running_low())) return {};
    budget_.spend(cost::kRecord, process_.call.span);
    closure.is_running = closure.has_run = true;
    Variables::Scope* const caller = std::exchange(scope_, &process_.variables.new_scope(closure.scope));
    const std::optional<Value> earlier = std::exchange(result_, std::nullopt);
    bind_parameters(*closure.node, arguments);
    value_of((*closure.node)[1]);
    closure.is_running = false;
    scope_ = caller;
    // After a `return` that may have been taken, an `exit` is not certain.
    if (jump_ == Jump::returned || result_) jump_ = Jump::none;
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
      budget_.spend(cost::search(arguments.size()), process_.call.span);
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
  /// The methods that were called on objects that are not known.
  std::unordered_set<std::string_view> called_methods_;
  Jump jump_ = Jump::none;
  std::size_t depth_ = 0;
  const Value unknown_{};
};

}  // namespace

void evaluate(const Node& root, Process& process) { Evaluator(process).run(root); }

}  // namespace argvet::code

#include <array>

#include "programs/code/conditions.hpp"
#include "programs/code/library.hpp"

// Members, items, methods and operators of the values that are followed.
namespace argvet::code {
namespace {

// No library's name is longer, and a chain of members must not take quadratic room.
constexpr std::size_t kMostNameBytes = 128;

/// Calls the library's function `name`, as a method does with its owner.
Value call_as(Process& process, Language language, std::string_view name, std::span<const Value> arguments,
              Span range) {
  return find_function(language, name)->run(process, {name, arguments, {}, range});
}

/// How many items of the language's list of arguments come before the script's own. Nothing for another list.
std::optional<std::int64_t> arguments_start(const Process& process, std::string_view name) {
  if (is_one_of(name, "ARGV|@ARGV|Deno.args")) return 0;
  if (name == "sys.argv") return 1;
  if (name != "process.argv" && name != "Bun.argv") return std::nullopt;
  if (process.is_file()) return 2;
  return process.script_arguments().size() == process.call.args.operands.size() ? 1 : 2;
}

/// Fills each `%s`, or with `uses_braces` each `{}`, `{0}` and `{name}`. Not known if the format asks for more.
Value formatted(Process& process, const Word& format, const CallSite& site, bool uses_braces) {
  if (!format.known()) return {};
  Arena& arena = process.call.arena;
  std::vector<Value> pieces;
  std::size_t start = 0;
  for (std::size_t next = 0, open; (open = format.text.find(uses_braces ? '{' : '%', start)) != npos;) {
    const std::size_t close = uses_braces ? format.text.find('}', open) : open + 1;
    if (close >= format.text.size()) return {};
    const std::string_view field = format.text.substr(open + 1, uses_braces ? close - open - 1 : 1);
    if (uses_braces ? !field.empty() && !is_name(field) && !is_digits(field) : !is_one_of(field, "s|d")) return {};
    const std::size_t index = !uses_braces || field.empty() ? next++ : parse_integer(field).value_or(npos);
    process.call.budget.spend(format.parts.size() + site.options.items.size(), process.call.span);
    pieces.push_back(text_value(slice(arena, format, start, open - start)));
    pieces.push_back(site.argument(index, uses_braces ? field : ""));
    start = close + 1;
  }
  pieces.push_back(text_value(slice(arena, format, start)));
  return process.joined(pieces, "");
}

Value call_text_method(Process& process, const Value& text, const CallSite& site) {
  const std::string_view method = site.callee;
  const Value first = site.argument(0);
  std::vector<Value> all{text};
  all.insert(all.end(), site.arguments.begin(), site.arguments.end());
  const auto as_python = [&](std::string_view name) {
    return call_as(process, Language::python, name, all, site.range);
  };

  if (text.from_arguments && is_one_of(method, "lower|toLowerCase|downcase")) return {.from_arguments = true};
  if (is_one_of(method, "as_posix|toString|to_s|freeze|encode")) return text;
  if (is_one_of(method, "strip|trim|chomp") && all.size() == 1) return text;
  if (method == "expanduser") return as_python("os.path.expanduser");
  if (method == "resolve" || method == "absolute") return as_python("os.path.abspath");
  if (method == "joinpath" || (method == "join" && process.language == Language::ruby))
    return as_python("os.path.join");
  if (method == "join" && first.is_list() && text.word.known()) return process.joined(first.items, text.word.text);
  if (method == "format") return formatted(process, text.word, site, true);
  if (method == "split" && (all.size() == 1 ? process.language != Language::javascript : first.word.text == " "))
    return process.list_of(split(process.call.arena, text.word, " \t\n"));
  if (method == "iterdir" || method == "glob") {
    if (method == "iterdir") all.push_back(text_value(process.literal("*", site.range)));
    all = {as_python("os.path.join")};
    return as_python("glob.glob");
  }
  if (method == "unlink" && process.language == Language::python) return as_python("pathlib.Path.unlink");
  if (method == "rmtree" && process.language == Language::ruby)
    return call_as(process, Language::ruby, "rmtree", all, site.range);
  return {};
}

}  // namespace

Value global_named(Process& process, std::string_view name, Span range) {
  if (is_one_of(name, "__file__|__filename|__FILE__|import.meta.filename|import.meta.url"))
    return process.script_path(range);
  if (!is_one_of(name, "__dirname|__dir__|import.meta.dirname|import.meta.dir")) return name_value(name);
  return member_of(process, process.script_path(range), "parent", range);
}

Value member_of(Process& process, const Value& owner, std::string_view member, Span range) {
  if (owner.from_arguments && !owner.is_text()) return member == "length" ? Value{} : parsed_option(process, member);
  if (owner.kind == Value::Kind::record) {
    const Value* found = owner.find(member);
    return found != nullptr ? *found : Value{};
  }
  if (owner.is_text() && member == "parent")
    return call_as(process, Language::javascript, "path.dirname", {&owner, 1}, range);
  if (owner.kind != Value::Kind::name || owner.name.size() + member.size() > kMostNameBytes) return {};
  if (process.language == Language::javascript) {
    if (owner.name != "Deno.env" && is_environment(owner)) return process.environment(member, range);
    if (is_one_of(member, "default|promises|posix")) return owner;
  }
  const std::string_view name = process.call.arena.join({owner.name, ".", member});
  if (name == "sys.executable" || name == "process.execPath")
    return text_value(process.literal(process.call.name, range));
  if (is_one_of(name, "os.sep|os.path.sep|path.sep")) return text_value(process.literal("/", range));
  if (name == "os.curdir" || name == "os.pardir")
    return text_value(process.literal(name == "os.curdir" ? "." : "..", range));
  return global_named(process, name, range);
}

Value item_of(Process& process, const Value& container, const Value& key, Span range) {
  if (key.is_text()) {
    if (is_environment(container)) return process.environment(key.word.text, range);
    if (container.name == "Dir") return call_as(process, Language::ruby, "Dir.glob", {&key, 1}, range);
    return key.word.known() ? member_of(process, container, key.word.text, range) : Value{};
  }
  const std::optional<std::int64_t> index =
      key.kind == Value::Kind::number ? parse_integer(key.word.text) : std::nullopt;
  const Value unknown{.from_arguments = is_from_arguments(container)};
  if (!index) return unknown;
  const std::optional<std::int64_t> start = arguments_start(process, container.name);
  const Value list = start ? process.list_of(process.script_arguments()) : container;
  const auto position = static_cast<std::size_t>(*index - start.value_or(0));
  if (!list.is_list() || position >= list.items.size()) return unknown;
  process.call.budget.spend(cost::search(position), process.call.span);
  const auto is_many = [](const Value& item) { return item.kind == Value::Kind::several || is_open_ended(item.word); };
  if (std::ranges::any_of(list.items.first(position + 1), is_many)) return unknown;
  if (!start) return list.items[position];
  const Word& argument = list.items[position].word;
  return {.kind = Value::Kind::text,
          .from_arguments = true,
          .word = process.is_file() ? process.placed(argument, range) : argument};
}

Value call_method(Process& process, const Value& owner, const CallSite& site) {
  if (owner.is_text()) return call_text_method(process, owner, site);
  const Value first = site.argument(0);
  if (is_one_of(site.callee, "includes|include?|has")) return truth_value(is_among(process, first, owner));
  if (is_from_arguments(owner) && is_one_of(site.callee, "slice|shift|first|at|drop|dup|filter|find"))
    return {.from_arguments = true};
  if (owner.is_list() && site.callee == "shift" && !owner.items.empty() && owner.items[0].kind != Value::Kind::several)
    return owner.items.front();
  if (owner.is_list() && site.callee == "join" && first.is_text() && first.word.known())
    return process.joined(owner.items, first.word.text);
  return {};
}

Value operate(Process& process, std::string_view sign, const Value& left, const Value& right) {
  if (sign == "==") return truth_value(are_equal(process, left, right));
  if (sign == "in") return truth_value(is_among(process, left, right));
  if (sign == "%") {
    const CallSite site{.arguments = right.is_list() ? right.items : std::span(&right, 1), .range = right.range};
    return left.is_text() ? formatted(process, left.word, site, false) : Value{};
  }
  if (sign == "/") return left.is_text() ? text_value(process.within(left.word, process.word_of(right))) : Value{};
  if (!left.is_list()) return left.is_text() || right.is_text() ? process.joined(std::array{left, right}, "") : Value{};
  if (left.items.size() + right.items.size() >= kMostItems) return {};
  process.call.budget.spend(left.items.size() + right.items.size(), process.call.span);
  List<Value> items(process.call.arena);
  items.reserve(left.items.size() + right.items.size() + 1);
  items.add_all(left.items);
  right.is_list() ? items.add_all(right.items) : void(items.add({.kind = Value::Kind::several, .range = right.range}));
  return list_value(items.items());
}

}  // namespace argvet::code

#include "programs/code/process.hpp"

#include <array>
#include <string>

namespace argvet::code {
namespace {

/// The directory is a variable that no code can name, so that a branch has the same effect on it.
constexpr std::string_view kDirectory = "(directory)";
constexpr std::size_t kMostJoinedBytes = 64 << 10;
constexpr std::size_t kMostShownBytes = 60;

}  // namespace

Process::Process(const Code& code, Call& running, const VariableLookup& variable)
    : call(running), language(code.language), code_(code), inherited_(variable) {
  std::size_t start = 0;
  for (const Part& part : code.text.parts) {
    starts_.push_back(start);
    start += part.text.size();
  }
  set_directory(call.literal("."));
}

Word Process::written(Span range) const {
  const auto first = std::ranges::upper_bound(starts_, range.start) - 1;
  const auto end = std::lower_bound(first + 1, starts_.end(), range.end);
  const std::span<const Part> parts = code_.text.parts.subspan(first - starts_.begin(), end - first);
  call.budget.spend(parts.size(), call.span);
  const Span span{parts.front().span.start, std::max(parts.front().span.end, parts.back().span.end)};
  const Word around{code_.text.text.substr(*first), parts, span};
  return slice(call.arena, around, range.start - *first, range.size());
}

Word Process::placed(const Word& word, Span range) const {
  const Span span = span_of(range);
  const std::span<Part> parts = call.arena.keep_all(word.parts);
  for (Part& part : parts) part.span = span;
  return {word.text, parts, span};
}

Word Process::word_of(const Value& value) const {
  if (value.is_text() || value.kind == Value::Kind::number) return value.word;
  const std::string shown = shortened(value.range.of(code_.text.text), kMostShownBytes);
  const Unknown computed{.may_be_empty = false, .splits = value.kind == Value::Kind::several, .name = kComputed};
  return unknown_word(call.arena, computed, call.arena.join({"{", shown, "}"}), span_of(value.range));
}

Value Process::joined(std::span<const Value> values, std::string_view separator) const {
  std::vector<Word> words;
  std::string names;
  std::size_t size = 0;
  for (const Value& value : values) {
    if (!value.variables.empty() && names.size() < kMostJoinedBytes)
      names += concat({names.empty() ? "" : "|", value.variables});
    const Word& word = words.emplace_back(word_of(value));
    size += word.text.size() + separator.size();
    if (std::max(size, word.parts.size()) > kMostJoinedBytes && values.size() > 1) return {};
    call.budget.spend(word.parts.size() + cost::read(word.text.size()), call.span);
  }
  Value text = text_value(join(call.arena, words, separator));
  text.variables = call.arena.keep_text(names);
  return text;
}

Value Process::list_of(std::span<const Word> words) const {
  call.budget.spend(words.size(), call.span);
  const std::span<Value> items = call.arena.array<Value>(words.size());
  std::ranges::transform(words, items.begin(), text_value);
  return list_value(items);
}

Word Process::within(const Word& folder, const Word& path) const {
  if (path.text.starts_with('/') || folder.is(".") || folder.text.empty()) return path;
  const Unknown* first = path.leading_unknown();
  if (first != nullptr && (first->source == Unknown::Source::temporary || first->source == Unknown::Source::home))
    return path;
  return word_of(joined(std::array{text_value(folder), text_value(path)}, folder.text.ends_with('/') ? "" : "/"));
}

Word Process::directory(Span range) {
  Value value = variables.find(globals, kDirectory).value_or(Value{});
  value.range = range;
  return word_of(value);
}

void Process::change_directory(const Value& target) { set_directory(within(directory(target.range), word_of(target))); }

void Process::set_directory(const Word& directory) { variables.declare(globals, kDirectory, text_value(directory)); }

Value Process::environment(std::string_view name, Span range) const {
  const auto set = environment_.find(name);
  const std::optional<Word> word = set != environment_.end() ? set->second : inherited_(name);
  return word ? text_value(placed(*word, range)) : Value{.variables = name, .range = range};
}

std::span<const Word> Process::script_arguments() const {
  if (code_.path == call.argv.data()) return call.argv.subspan(1);
  const std::span<const Word> operands = call.args.operands;
  const bool is_option =
      code_.form == Code::Form::argument && (operands.empty() || operands[0].text != code_.text.text);
  // As in `deno run tool.ts`.
  const bool follows_subcommand = operands.size() > 1 && code_.path == &operands[1];
  return call.args.operands_from(is_option ? 0 : follows_subcommand ? 2 : 1);
}

Value Process::script_path(Span range) const {
  if (code_.form != Code::Form::file || code_.path == nullptr) return {};
  return text_value(within(word_of(environment("PWD", range)), placed(*code_.path, range)));
}

void Process::note_unread(std::string_view reason, std::optional<std::size_t> offset) {
  const std::string line =
      offset ? concat({", line ", std::to_string(LineIndex(code_.text.text).position_of(*offset).line)}) : "";
  call.unread.add(call.arena.join({code_.path != nullptr ? code_.path->text : "The code", line,
                                   ": it may run a command or delete something, but ", reason, "."}));
}

void Process::launch_argv(const CallSite& site, std::span<const Value> values) {
  if (values.empty() || !values.front().is_text()) return;
  call.budget.spend(values.size(), call.span);
  List<Word> argv(call.arena);
  const Span span = span_of(site.range);
  // The words are not shell text, so a finding points at the call.
  for (const Value& value : values) argv.add(word_of(value)).span = span;
  launch(site, {.argv = argv.items()});
}

void Process::launch(const CallSite& site, Launch launch) {
  Word start = directory(site.range);
  const Value* folder = site.options.find("cwd|chdir");
  if (folder != nullptr && folder->name != "none") start = within(start, word_of(*folder));
  if (!start.is(".")) launch.directory = call.arena.keep(start);

  List<Assignment> assignments(call.arena);
  for (const auto& [name, value] : environment_) assignments.add({name, value});
  const Value* given = site.options.find("env");
  for (const Value& item : given != nullptr ? given->items : std::span<const Value>{}) {
    if (!item.key.empty()) assignments.add({item.key, word_of(item)});
  }
  call.budget.spend(assignments.size(), call.span);
  launch.environment = assignments.items();
  launch.label = call.arena.join({call.name, " ", site.callee == "`" ? "backticks" : site.callee});
  launch.passes_input = false;
  if (is_file()) launch.source = &code_;
  call.launches.add(launch);
}

}  // namespace argvet::code

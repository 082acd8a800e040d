#include <algorithm>
#include <array>

#include "parse/escapes.hpp"
#include "programs/describe.hpp"

// Programs that run a command on each item of a list.
namespace argvet {
namespace {

std::span<const Word> items_of_input(Call& call, bool whole_lines) {
  if (call.input == nullptr || call.args.has("-a|--arg-file")) return {call.arena.keep(call.unknown_output()), 1};
  call.budget.spend_on_text(call.input->text.size() * 8, call.span);
  if (call.args.has("-0|--null")) return split(call.arena, *call.input, {"\0", 1});
  if (const Word* delimiter = call.args.value("-d|--delimiter")) {
    return split(call.arena, *call.input, decode_printed(delimiter->text));
  }
  return whole_lines ? split(call.arena, *call.input, "\n") : split_quoted(call.arena, *call.input);
}

}  // namespace

void describe_xargs(Call& call) {
  const std::span<const Word> command = call.args.operands;
  if (command.empty()) return;
  const Option* replaces = call.args.find("-I|-i|--replace|-J");
  const std::span<const Word> items = items_of_input(call, replaces != nullptr);
  if (replaces != nullptr) {
    for (const Word& item : items) {
      call.budget.spend(command.size(), call.span);
      const std::span<Word> argv = call.arena.keep_all(command);
      for (Word& word : argv)
        word = replace(call.arena, word, replaces->value != nullptr ? replaces->value->text : "{}", item);
      call.launches.add({.argv = argv, .passes_input = false});
    }
    return;
  }
  const Word* most = call.args.value("-n|--max-args");
  const auto batch = static_cast<std::size_t>(
      std::max<std::int64_t>(1, most != nullptr ? parse_integer(most->text).value_or(INT32_MAX) : INT32_MAX));
  for (std::size_t at = 0; at == 0 || at < items.size(); at += batch) {
    call.budget.spend(command.size(), call.span);
    const std::span<const Word> some = items.subspan(at, std::min(batch, items.size() - at));
    call.launches.add({.argv = followed_by(call.arena, command, some), .passes_input = false});
  }
}

/// GNU parallel joins its command into one shell string, and puts each item into it as a quoted word.
void describe_parallel(Call& call) {
  if (call.args.has("--dry-run|--dryrun|--version")) return;
  const std::span<const Word> operands = call.args.operands;
  const auto is_divider = [](const Word& word) { return word.is(":::|:::+|::::|::::+"); };
  const auto divider = std::ranges::find_if(operands, is_divider);
  const std::span<Word> words = call.arena.keep_all(std::span<const Word>(operands.begin(), divider));
  for (Word& word : call.args.has("-q|--quote") ? words : std::span<Word>{}) {
    if (word.known() && !word.is("{}"))
      word = literal_word(call.arena, call.arena.keep_text(single_quoted(word.text)), word.span);
  }
  const Word command = join(call.arena, words, " ");
  const Word* custom_marker = call.args.value("-I");
  const std::string_view marker = custom_marker != nullptr ? custom_marker->text : "{}";

  bool names_file = false;
  for (Word item : divider == operands.end() ? items_of_input(call, true) : std::span(divider, operands.end())) {
    if (is_divider(item)) {
      names_file = item.text.starts_with("::::");
      continue;
    }
    call.budget.spend_on_text(command.text.size(), call.span);
    if (names_file) item = call.unknown_output();
    if (item.known() && !command.text.empty()) {
      item = literal_word(call.arena, call.arena.keep_text(single_quoted(item.text)), item.span);
    }
    Word script = contains(command.text, marker) ? replace(call.arena, command, marker, item)
                  : command.text.empty()         ? item
                                                 : join(call.arena, std::array{command, item}, " ");
    for (const std::string_view derived : {"{.}", "{/}", "{//}", "{/.}", "{1}", "{2}", "{3}"}) {
      script = replace(call.arena, script, derived, call.unknown_output());
    }
    call.launches.add({.script = shell_code(script), .passes_input = false});
  }
}

}  // namespace argvet

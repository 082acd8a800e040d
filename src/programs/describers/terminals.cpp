#include <algorithm>
#include <string>

#include "parse/parse.hpp"
#include "programs/describe.hpp"

// tmux and screen. A terminal into which keys are typed is taken to hold a shell.
namespace argvet {
namespace {

/// Keys may be meant for an editor or another language's prompt, so text that is no shell code is left alone.
bool is_shell_code(Call& call, const Word& text) {
  std::string plain;
  for (const Part& part : text.parts) plain += part.unknown != nullptr ? "x" : part.text;
  try {
    parse(plain, call.arena, call.budget);
    return true;
  } catch (const Unreadable& error) {
    if (error.rule != Unreadable::kUnparsable) throw;
    return false;
  }
}

/// A line that is not ended counts too, since a later command may press Enter.
void type_into_shell(Call& call, std::string_view label, const Word& typed) {
  const Word text = replace(call.arena, typed, "\r", call.literal("\n"));
  const auto launch = [&](const Word& code) {
    if (std::ranges::all_of(code.parts, &Part::unknown) || !is_shell_code(call, code)) return false;
    call.launches.add({.label = label, .script = shell_code(code), .passes_input = false, .passes_variables = false});
    return true;
  };
  if (!launch(text)) std::ranges::for_each(split(call.arena, text, "\n"), launch);
}

/// What tmux sends for the name of a key, or nothing for plain text. A key that gives up the line starts a new one.
std::optional<std::string_view> text_of_key(const Word& key) {
  const std::string name = key.known() ? lower_case(key.text) : "";
  if (is_one_of(name, "enter|kpenter|c-m|c-j|^m|^j|c-c|^c|c-u|^u")) return "\n";
  if (name == "space") return " ";
  const bool has_modifier = name.size() == 3 && (name.starts_with("c-") || name.starts_with("m-"));
  if (has_modifier || is_one_of(name, "escape|tab|bspace|up|down|left|right|home|end")) return "";
  return std::nullopt;
}

/// The operands up to a `;`, which starts another command of tmux. That one is launched.
std::span<const Word> operands_of_first_command(Call& call) {
  const std::span<const Word> operands = call.own_operands();
  const auto end = std::ranges::find_if(operands, [](const Word& word) { return word.is(";"); });
  if (end != operands.end() && end + 1 != operands.end())
    call.launches.add({.argv = followed_by(call.arena, call.argv.first(1), {end + 1, operands.end()})});
  return {operands.begin(), end};
}

}  // namespace

void describe_tmux(Call& call) {
  const std::span<const Word> command = operands_of_first_command(call);
  if (command.empty()) return;
  Launch& launch = call.launches.add({.directory = call.args.value("-c"), .passes_input = false});
  if (command.size() == 1) {
    launch.script = shell_code(command.front());
  } else {
    launch.argv = command;
  }
}

/// A `;` starts another command of tmux, and a format runs the shell code in `#(…)`.
void describe_tmux_query(Call& call) {
  const auto goes_on = [](const Word& word) { return word.text.ends_with(';') || contains(word.text, "#("); };
  if (std::ranges::any_of(call.argv, goes_on)) call.may_also_change(SideEffects::any);
}

void describe_tmux_keys(Call& call) {
  List<Word> typed(call.arena);
  for (const Word& key : operands_of_first_command(call)) {
    const std::optional<std::string_view> text = call.args.has("-l") ? std::nullopt : text_of_key(key);
    typed.add(text ? literal_word(call.arena, *text, key.span) : key);
  }
  type_into_shell(call, "tmux send-keys", join(call.arena, typed.items(), ""));
}

void describe_screen_command(Call& call) {
  if (!call.args.operand_is(0, "stuff") || call.args.operands.size() < 2) return;
  const Word text = replace(call.arena, call.args.operands[1], "^M", call.literal("\n"));
  type_into_shell(call, "screen stuff", with_escapes_decoded(call.arena, text));
}

}  // namespace argvet

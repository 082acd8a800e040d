#include <algorithm>

#include "programs/describe.hpp"
#include "programs/queries/text_scripts.hpp"

namespace argvet {
namespace {

class SedParser {
 public:
  SedParser(Arena& arena, const Word& script) : arena_(arena), script_(script), text_(script.text) {}

  std::span<const SedCommand> commands() {
    List<SedCommand> commands(arena_);
    while (take_all(" \t\r\n;"), has_more()) {
      SedCommand command{.addresses = addresses()};
      command.is_negated = contains(take_all(" \t!"), '!');
      command.letter = take();
      read_operands(command);
      if (command.letter != '#') commands.add(command);
    }
    return commands.items();
  }

 private:
  std::span<const SedAddress> addresses() {
    List<SedAddress> addresses(arena_);
    do {
      take_all(" \t");
      if (has_more() && contains("/\\", text_[at_])) {
        const std::string_view regex = take_until(take() == '/' ? '/' : take(), true);
        addresses.add({regex, true, contains(take_all("IM"), 'I')});
      } else if (const std::string_view number = take_all("0123456789$+~"); !number.empty()) {
        addresses.add({number});
      }
      take_all(" \t");
    } while (!take_all(",").empty());
    return addresses.items();
  }

  void read_operands(SedCommand& command) {
    const char letter = command.letter;
    if (letter == 's' || letter == 'y') {
      const char delimiter = take();
      command.pattern = take_until(delimiter, letter == 's');
      command.replacement = take_until(delimiter, false);
      const std::size_t start = at_;
      while (letter == 's' && has_more() && !contains(";}#\n", text_[at_]) && take() != 'w') continue;
      command.flags = text_.substr(start, at_ - start);
      if (command.flags.ends_with('w')) command.operand = rest_of_line();
    } else if (contains("aci", letter)) {
      take_until('\n', false);
    } else if (contains("ewWrR#", letter)) {
      command.operand = rest_of_line();
    } else if (contains(":btT", letter)) {
      skip_label();
    } else if (contains("qQl", letter)) {
      take_all(" 0123456789");
    }
  }

  std::string_view take_all(std::string_view characters) {
    has_more();
    const std::size_t start = at_;
    while (has_more() && contains(characters, text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  char take() { return at_ < text_.size() ? text_[at_++] : '\n'; }

  void skip_label() {
    at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    at_ = std::min(text_.find_first_of("; \t\n", at_), text_.size());
  }

  /// Takes the delimiter too, and returns what came before it.
  std::string_view take_until(char delimiter, bool in_regex) {
    const std::size_t start = at_;
    while (has_more()) {
      const char c = take();
      if (c == delimiter) return text_.substr(start, at_ - 1 - start);
      if (c == '\\') take();
      if (c == '[' && in_regex) skip_bracket();
    }
    return text_.substr(start);
  }

  /// Passes over parts that are not known, since their source text is no part of the script.
  bool has_more() {
    for (; part_ < script_.parts.size() && part_start_ <= at_; ++part_) {
      const Part& part = script_.parts[part_];
      const bool starts_here = part_start_ == at_ && part.unknown != nullptr;
      part_start_ += part.text.size();
      if (starts_here) at_ = part_start_;
    }
    return at_ < text_.size();
  }

  void skip_bracket() {
    if (text_.substr(at_).starts_with('^')) take();
    if (text_.substr(at_).starts_with(']')) take();
    while (at_ < text_.size()) {
      const char c = take();
      if (c == ']') return;
      if (c == '[' && text_.substr(at_).starts_with(':')) at_ = std::min(text_.find(":]", at_), text_.size() - 2) + 2;
    }
  }

  Word rest_of_line() {
    const std::size_t start = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    at_ = std::min(text_.find('\n', start), text_.size());
    return slice(arena_, script_, start, at_ - start);
  }

  Arena& arena_;
  const Word& script_;
  std::string_view text_;
  std::size_t at_ = 0;
  /// The first part that `at_` has not reached, and its offset.
  std::size_t part_ = 0;
  std::size_t part_start_ = 0;
};

}  // namespace

std::span<const SedCommand> parse_sed(Arena& arena, const Word& script) { return SedParser(arena, script).commands(); }

Word sed_script(Arena& arena, const Arguments& args, const Word* input) {
  List<Word> pieces(arena);
  for (const Option& option : args.options) {
    if (option.value == nullptr) continue;
    if (is_one_of(option.name, "-e|--expression")) pieces.add(*option.value);
    if (is_one_of(option.name, "-f|--file") && option.value->is("-|/dev/stdin") && input != nullptr) pieces.add(*input);
  }
  if (args.has("-e|--expression|-f|--file")) return join(arena, pieces.items(), "\n");
  // BSD sed takes the backup suffix as a word of its own.
  const bool has_suffix = args.has("-i") && args.operands.size() > 1 &&
                          (args.operands[0].text.empty() || args.operands[0].text.starts_with('.'));
  return args.operands.empty() ? Word{} : args.operands[has_suffix ? 1 : 0];
}

void describe_sed_script(const Word& script, Call& call) {
  call.budget.spend_on_text(script.text.size(), script.span);
  for (const SedCommand& command : parse_sed(call.arena, script)) {
    const bool has_operand = !command.operand.text.empty();
    if (command.letter == 'e' || contains(command.flags, 'e')) {
      // Without a command, sed runs the line that it has read.
      const Word shell = command.letter == 'e' && has_operand ? command.operand : call.unknown_output();
      call.launches.add({.script = shell_code(shell), .passes_input = false});
    }
    if (has_operand && contains("swW", command.letter)) call.files.add({Access::write, command.operand});
  }
}

}  // namespace argvet

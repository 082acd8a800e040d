#include <algorithm>

#include "programs/describe.hpp"
#include "programs/text_scripts.hpp"

namespace argvet {
namespace {

class SedReader {
 public:
  SedReader(const Word& script, Call& call) : script_(script), text_(script.text), call_(call) {}

  void read() {
    while (has_more()) read_command(take());
  }

 private:
  /// Whatever is not named here is part of an address, or a command without an argument.
  void read_command(char letter) {
    switch (letter) {
      case '/': return skip_to('/', true);
      case '\\': return skip_to(take(), true);
      case 's': return read_substitution();
      case 'y': return skip_pair(false);
      case 'a':
      case 'c':
      case 'i': return skip_to('\n', false);
      case 'e': return run(rest_of_line());
      case 'w':
      case 'W': return write(rest_of_line());
      case '#':
      case 'r':
      case 'R': return static_cast<void>(rest_of_line());
      case ':':
      case 'b':
      case 't':
      case 'T': return skip_label();
      default: return;
    }
  }

  void read_substitution() {
    skip_pair(true);
    while (has_more() && !contains(";}#\n", text_[at_])) {
      const char flag = take();
      if (flag == 'e') run({});
      if (flag == 'w') return write(rest_of_line());
    }
  }

  char take() { return at_ < text_.size() ? text_[at_++] : '\n'; }

  void skip_label() {
    at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size());
    at_ = std::min(text_.find_first_of("; \t\n", at_), text_.size());
  }

  void skip_pair(bool starts_with_regex) {
    const char delimiter = take();
    skip_to(delimiter, starts_with_regex);
    skip_to(delimiter, false);
  }

  void skip_to(char delimiter, bool in_regex) {
    while (has_more()) {
      const char c = take();
      if (c == delimiter) return;
      if (c == '\\') take();
      if (c == '[' && in_regex) skip_bracket();
    }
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
    return slice(call_.arena, script_, start, at_ - start);
  }

  /// Without a command, sed runs the line that it has read.
  void run(const Word& command) {
    call_.launches.add(
        {.script = shell_code(command.text.empty() ? call_.unknown_output() : command), .passes_input = false});
  }

  void write(const Word& path) {
    if (!path.text.empty()) call_.files.add({Access::write, path});
  }

  const Word& script_;
  std::string_view text_;
  Call& call_;
  std::size_t at_ = 0;
  /// The first part that `at_` has not reached, and its offset.
  std::size_t part_ = 0;
  std::size_t part_start_ = 0;
};

}  // namespace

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
  SedReader(script, call).read();
}

}  // namespace argvet

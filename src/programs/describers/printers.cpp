#include <algorithm>
#include <array>

#include "parse/escapes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Programs whose output follows from their arguments.
namespace argvet {
namespace {

Word line_of(Call& call, const Word& text) {
  return join(call.arena, std::array{text, literal_word(call.arena, "\n", {text.span.end, text.span.end})}, "");
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; }

std::string ansi_c_quoted(std::string_view text) {
  constexpr std::string_view kValues = "\a\b\x1b\f\n\r\t\v\\'";
  constexpr std::string_view kLetters = "abEfnrtv\\'";
  const auto octal_digit = [](int value) { return static_cast<char>('0' + value % 8); };
  std::string quoted = "$'";
  for (const char c : text) {
    if (const std::size_t index = kValues.find(c); index != npos) {
      quoted += {'\\', kLetters[index]};
    } else if (is_control(c)) {
      quoted += {'\\', octal_digit(c / 64), octal_digit(c / 8), octal_digit(c)};
    } else {
      quoted += c;
    }
  }
  return quoted + "'";
}

/// As bash's `%q` writes it.
std::string quoted_for_reuse(std::string_view text) {
  if (text.empty()) return "''";
  if (std::ranges::any_of(text, is_control)) return ansi_c_quoted(text);
  std::string quoted;
  for (const char c : text) {
    const bool starts_word = quoted.empty() || (c == '~' && contains("=:", quoted.back()));
    if (contains(" !\"$&'()*,;<>?[\\]^`{|}", c) || (starts_word && contains("#~", c))) quoted += '\\';
    quoted += c;
  }
  return quoted;
}

Word echoed(Call& call, const Word& text, bool& stops) {
  List<Part> parts(call.arena);
  for (Part part : text.parts) {
    if (stops) break;
    if (part.kind == Part::Kind::literal) part.text = call.arena.keep_text(decode_echoed(part.text, stops));
    parts.add(part);
  }
  return word_of(call.arena, parts.items(), text.span);
}

/// Adds one pass over the format. Only plain conversions are worked out.
void add_formatted(Call& call, const Word& format, std::span<const Word>& values, List<Word>& pieces) {
  call.budget.spend_on_text(format.text.size() * 4, call.span);
  for (std::size_t at = 0; at < format.text.size();) {
    const std::size_t percent = std::min(format.text.find('%', at), format.text.size());
    if (percent > at) pieces.add(with_escapes_decoded(call.arena, slice(call.arena, format, at, percent - at)));
    const std::size_t letter = format.text.find_first_not_of("-+ #0123456789.*", percent + 1);
    if (letter == npos) return;
    at = letter + 1;
    const std::string_view conversion = format.text.substr(percent, at - percent);
    if (conversion == "%%") {
      pieces.add(slice(call.arena, format, percent, 1));
      continue;
    }
    const Word value = values.empty() ? Word{} : values.front();
    if (!values.empty()) values = values.subspan(1);
    const bool is_decimal = is_digits(value.text) && !value.text.starts_with('0');
    if (conversion == "%s" || (conversion == "%d" && is_decimal)) {
      pieces.add(value);
    } else if (is_decimal && value.text.size() < 10 && glob_matches("%0[1-9]d", conversion)) {
      const auto width = static_cast<std::size_t>(conversion[2] - '0');
      pieces.add(
          call.literal(call.arena.join({std::string(width - std::min(width, value.text.size()), '0'), value.text})));
    } else if (conversion == "%b" && !contains(value.text, "\\c")) {
      pieces.add(with_escapes_decoded(call.arena, value));
    } else if (conversion == "%q" && value.known()) {
      pieces.add(literal_word(call.arena, call.arena.keep_text(quoted_for_reuse(value.text)), value.span));
    } else {
      pieces.add(call.unknown_output());
    }
  }
}

/// Whether the last slash of the path is certainly its last.
bool has_known_last_component(const Word& path) {
  for (auto part = path.parts.rbegin(); part != path.parts.rend(); ++part) {
    if (part->kind == Part::Kind::unknown) return false;
    if (contains(part->text.substr(0, part->text.find_last_not_of('/')), '/') || part->text.starts_with('/')) break;
  }
  return true;
}

void print_piece_of_path(Call& call, const Word& path, std::string_view piece) {
  const bool is_within = piece.data() >= path.text.data() && piece.data() < path.text.data() + path.text.size();
  call.output = line_of(call, is_within ? slice(call.arena, path, piece) : call.literal(piece));
}

}  // namespace

void describe_echo(Call& call) {
  std::span<const Word> words = call.argv.subspan(1);
  bool ends_line = true;
  bool decodes = call.echo_decodes;
  for (; !words.empty(); words = words.subspan(1)) {
    const std::string_view option = words.front().text;
    if (option.size() < 2 || option.front() != '-' || option.find_first_not_of("neE", 1) != npos) break;
    ends_line = ends_line && !contains(option, 'n');
    if (const std::size_t last = option.find_last_of("eE"); last != npos) decodes = option[last] == 'e';
  }
  const Word text = join(call.arena, words, " ");
  bool stops = false;
  call.output = decodes ? echoed(call, text, stops) : text;
  if (ends_line && !stops) call.output = line_of(call, *call.output);
}

void describe_printf(Call& call) {
  if (call.args.operands.empty()) return;
  List<Word> pieces(call.arena);
  std::span<const Word> values = call.args.operands_from(1);
  for (std::size_t before = npos; before == npos || (!values.empty() && values.size() < before);) {
    before = values.size();
    add_formatted(call, call.args.operands.front(), values, pieces);
  }
  call.output = join(call.arena, pieces.items(), "");
}

void describe_mktemp(Call& call) {
  // A template or a folder may put the new file in the project.
  if (!call.args.operands.empty() || call.args.has("-p|--tmpdir")) call.may_also_change(SideEffects::unproven);
  // The span tells one call's path from another's.
  const Unknown path{.source = Unknown::Source::temporary,
                     .may_be_empty = false,
                     .name = call.arena.keep_text(std::to_string(call.span.start))};
  call.output = line_of(call, unknown_word(call.arena, path, "$(mktemp)", call.span));
}

void describe_some_text(Call& call) {
  const Unknown text{.source = Unknown::Source::output, .may_be_empty = false, .producer = call.index};
  call.output = unknown_word(call.arena, text, call.unknown_output().text, call.span);
}

void describe_dirname(Call& call) {
  if (call.args.operands.size() != 1 || !has_known_last_component(call.args.operands.front()))
    return describe_some_text(call);
  print_piece_of_path(call, call.args.operands.front(), parent_of(call.args.operands.front().text));
}

void describe_basename(Call& call) {
  const std::span<const Word> operands = call.args.operands;
  if (operands.empty() || !call.args.options.empty() || !has_known_last_component(operands.front())) {
    return describe_some_text(call);
  }
  std::string_view name = base_name(operands.front().text);
  if (operands.size() > 1 && name != operands[1].text && name.ends_with(operands[1].text)) {
    name.remove_suffix(operands[1].text.size());
  }
  print_piece_of_path(call, operands.front(), name);
}

void describe_base64(Call& call) {
  const bool reads_input = call.args.operands.empty() || call.args.operand_is(0, "-");
  if (!call.args.has("-d|-D|--decode") || !reads_input || call.input == nullptr || !call.input->known()) return;
  call.budget.spend(cost::match(call.input->text.size()), call.span);
  const std::string bytes = decode_base64(call.input->text, call.args.has("-i|--ignore-garbage"));
  call.output = call.literal(call.arena.keep_text(bytes));
}

void describe_seq(Call& call) {
  const Unknown numbers{.source = Unknown::Source::number, .may_be_empty = false, .producer = call.index};
  if (!call.args.has("-f|--format")) call.output = unknown_word(call.arena, numbers, "$(seq)", call.span);
}

void describe_no_output(Call& call) { call.output = Word{}; }

}  // namespace argvet

#include <algorithm>

#include "expand/expander.hpp"
#include "expand/operations.hpp"
#include "expand/zsh.hpp"

// The part of Expander that reads `$name` and `${…}`.
namespace argvet {
namespace {

using syntax::Parameter;
using syntax::Piece;

bool is_conditional(std::string_view operation) { return !operation.empty() && contains("-=?+", operation.back()); }

std::optional<Value> element_at(Value elements, std::int64_t index) {
  const auto size = static_cast<std::int64_t>(elements.size());
  if (index < 0 && std::ranges::any_of(elements, is_open_ended)) return std::nullopt;
  if (index < 0) index += size;
  const Value before = elements.first(static_cast<std::size_t>(std::clamp<std::int64_t>(index, 0, size)));
  if (std::ranges::any_of(before, is_open_ended)) return std::nullopt;
  return index >= 0 && index < size ? elements.subspan(before.size(), 1) : Value{};
}

std::optional<std::int64_t> written_number(const Word& word) {
  const std::string_view text = trim(word.text);
  const bool is_octal = text.size() > 1 && text.front() == '0';
  return !word.known() || is_octal ? std::nullopt : text.empty() ? 0 : parse_integer(text);
}

}  // namespace

/// "@" or "*" if the parameter stands for all elements, else empty.
std::string_view Expander::selector(const Parameter& parameter) {
  const std::string_view text = parameter.index != nullptr ? parameter.index->source : parameter.name;
  if (text == "@" || text == "*") return text;
  return parameter.index == nullptr && in_zsh() && shell_.kind_of(text) == Shell::VariableKind::array ? "*" : "";
}

/// An array is known only while it has no gaps.
std::optional<Value> Expander::indices_of(std::optional<Value> elements) {
  if (!elements || std::any_of(elements->begin(), elements->end(), is_open_ended)) return std::nullopt;
  context_.budget.spend(elements->size(), {});
  List<Word> indices(arena_);
  for (const Word& element : *elements) {
    indices.add(literal_word(arena_, arena_.keep_text(std::to_string(indices.size())), element.span));
  }
  return indices.items();
}

/// What `${!name}` refers to, as `name` spells it. Empty if that is not known.
std::string_view Expander::referent(const Parameter& parameter) {
  const bool is_plain = parameter.index == nullptr && shell_.kind_of(parameter.name) != Shell::VariableKind::reference;
  const std::optional<Value> target = is_plain ? shell_.variable(parameter.name) : std::nullopt;
  return target && !target->empty() && target->front().known() ? target->front().text : std::string_view{};
}

/// For a `${!name}` that refers to all elements of an array, the same piece with the array named. Else null.
const Piece* Expander::with_array_named(const Piece& piece) {
  if (piece.parameter->prefix != '!' || !piece.parameter->operation.empty() || in_zsh()) return nullptr;
  const std::string_view target = referent(*piece.parameter);
  if (!target.ends_with("[@]") && !target.ends_with("[*]")) return nullptr;
  const std::string_view name = target.substr(0, target.size() - 3);
  if (!is_name(name)) return nullptr;
  Piece* named = arena_.keep(piece);
  const syntax::Word* index = arena_.keep(syntax::Word{.source = target.substr(name.size() + 1, 1)});
  named->parameter = arena_.keep(Parameter{.name = name, .index = index});
  return named;
}

std::optional<Value> Expander::look_up(const Parameter& parameter) {
  std::string_view name = parameter.name;
  const bool all = !selector(parameter).empty();
  const bool has_subscript = parameter.index != nullptr && !all;
  std::optional<std::int64_t> index = has_subscript ? written_number(arithmetic(*parameter.index)) : 0;
  // A scalar is no array of one element to a range, or to an index from the end.
  const bool needs_array =
      has_subscript ? index.value_or(0) < 0 : parameter.index != nullptr && parameter.operation == ":";
  if (needs_array && shell_.kind_of(name) != Shell::VariableKind::array) return std::nullopt;
  if (has_subscript && in_zsh()) {
    // It counts from 1, and picks a character out of a scalar.
    if (!index || *index == 0 || shell_.kind_of(name) != Shell::VariableKind::array) return std::nullopt;
    if (*index > 0) --*index;
  }
  if (parameter.prefix == '!' && parameter.index != nullptr && all) return indices_of(shell_.variable(name));
  if (parameter.prefix == '!') {
    name = referent(parameter);
    if (!is_name(name) && !is_digits(name)) return std::nullopt;
  }
  const bool positional = name == "@" || name == "*" || name == "#" || (is_digits(name) && name != "0");
  const std::optional<Value> value = name.empty() ? std::nullopt : shell_.variable(positional ? "@" : name);
  if (!value || !index) return std::nullopt;
  context_.budget.spend(value->size() / 8, {});
  if (all || name == "#") return value;
  return element_at(*value, positional ? parse_integer(name).value_or(INT32_MAX) - 1 : *index);
}

/// Stands for a parameter whose value is not known.
Word Expander::unknown_parameter(const Piece& piece) {
  const Parameter& parameter = *piece.parameter;
  if (parameter.prefix == '#' ||
      is_one_of(parameter.name, "$|!|?|#|RANDOM|SRANDOM|PPID|BASHPID|UID|EUID|SECONDS|LINENO")) {
    return unknown(piece, {.source = Unknown::Source::number, .may_be_empty = false, .name = parameter.name});
  }
  const bool always_set = is_one_of(parameter.name, "0|BASH_SOURCE|USER|LOGNAME|HOSTNAME|SHELL|PATH");
  // A reference that is not known may be `list[@]`, and `${!prefix@}` is a list of names.
  const bool may_be_list = parameter.prefix == '!' && selector(parameter).empty() &&
                           (parameter.operation == "@" || !is_name(referent(parameter)));
  return unknown(piece, {.may_be_empty = !always_set && !shell_.options().has(ShellOption::nounset),
                         .splits = selector(parameter) == "@" || may_be_list,
                         .name = parameter.name});
}

void Expander::add_parameter(const Piece& piece, Fields& fields) {
  const Budget::Level level(context_.budget, piece.span);
  if (const Piece* named = with_array_named(piece)) return add_parameter(*named, fields);
  const Parameter& parameter = *piece.parameter;
  std::optional<Value> value = look_up(parameter);
  const bool may_be_unset = !value || std::ranges::all_of(*value, [](const Word& element) { return !element.known(); });
  if (may_be_unset && (parameter.prefix == '!' || shell_.options().has(ShellOption::nounset))) shell_.may_abort();
  if (parameter.prefix == '#' || parameter.name == "#") {
    const bool is_zsh_scalar =
        in_zsh() && is_name(parameter.name) && shell_.kind_of(parameter.name) != Shell::VariableKind::array;
    const bool counts = parameter.name == "#" || (!selector(parameter).empty() && !is_zsh_scalar);
    const auto has_known_size = [&](const Word& word) {
      return counts ? !is_open_ended(word) : word.known() && is_ascii(word.text);
    };
    if (value && parameter.prefix != '!' && std::all_of(value->begin(), value->end(), has_known_size)) {
      std::size_t size = counts ? value->size() : value->empty() ? 0 : value->front().text.size();
      if (parameter.prefix == '#' && parameter.name == "#") size = std::to_string(size).size();
      value = Value{arena_.keep(literal_word(arena_, arena_.keep_text(std::to_string(size)), piece.span)), 1};
    } else {
      value.reset();
    }
  }
  if (is_conditional(parameter.operation)) return add_conditional(piece, value, fields);
  const Word* origin = value && value->size() == 1 ? &value->front() : nullptr;
  if (parameter.operation == Parameter::kModifiers) {
    value = modified(parameter.operand->pieces.front().text, piece, value);
  } else if (parameter.operand != nullptr) {
    value = transformed(parameter, value);
  }
  if (value) return add_elements(*value, piece, fields);
  // What is cut out of a program's output still comes from that program.
  Unknown derived = *unknown_parameter(piece).leading_unknown();
  derived.word = origin;
  add_value(unknown(piece, derived), piece, fields);
}

void Expander::add_elements(Value elements, const Piece& piece, Fields& fields) {
  const std::string_view all = piece.parameter->prefix == '#' ? "" : selector(*piece.parameter);
  if (elements.empty() && piece.quoted && all != "@") fields.add_text({}, piece.span, true);
  // If an outer element vanishes, the text around them joins the next one.
  if (elements.size() > 1 && !fields.is_whole_word(piece.span, piece.quoted) &&
      (may_vanish(elements.front()) || may_vanish(elements.back())) && !shell_.may_guess())
    return add_value(unknown_parameter(piece), piece, fields);
  for (const Word& element : elements) {
    if (&element != elements.data()) add_between_elements(all, piece, fields);
    add_value(element, piece, fields);
  }
}

void Expander::add_between_elements(std::string_view all, const Piece& piece, Fields& fields) {
  const bool makes_words = fields.mode() == Fields::Mode::arguments;
  if (makes_words && (piece.quoted ? all == "@" : in_zsh())) return fields.end_word();
  const std::optional<std::string_view> known = separators();
  // In one word, bash joins `$@` with a blank in some places and by IFS in others.
  const bool takes_blank = all == "@" && !makes_words;
  if ((!known || (takes_blank && !known->starts_with(' '))) && !shell_.may_guess())
    return fields.add_part(unknown_parameter(piece).parts.front(), piece.quoted);
  if (takes_blank) return fields.add_text(" ", piece.span, true);
  const std::string_view first = known.value_or(kDefaultSeparators).substr(0, 1);
  if (piece.quoted || !makes_words) return fields.add_text(first, piece.span, true);
  // Unquoted, they are joined and split again, so white space and a separator after it end only one word.
  first.empty() ? fields.end_word() : fields.add_split(first, piece.span, first);
}

std::optional<Value> Expander::modified(std::string_view modifiers, const Piece& piece, std::optional<Value> value) {
  // In quotes, the elements are joined first.
  if (!value || (piece.quoted && value->size() > 1 && selector(*piece.parameter) != "@")) return std::nullopt;
  const std::span<Word> results =
      value->empty() && selector(*piece.parameter).empty() ? arena_.array<Word>(1) : arena_.keep_all(*value);
  for (Word& element : results) {
    for (const char modifier : modifiers) {
      context_.budget.spend_on_text(element.text.size(), piece.span);
      const std::optional<Word> result = apply_modifier(arena_, element, modifier);
      if (!result) return std::nullopt;
      element = *result;
    }
  }
  return results;
}

void Expander::add_conditional(const Piece& piece, std::optional<Value> value, Fields& fields) {
  const Parameter& parameter = *piece.parameter;
  const char operation = parameter.operation.back();
  const bool empty_counts = parameter.operation.front() == ':';
  const auto add_operand = [&] {
    if (piece.quoted && (parameter.operand->pieces.empty() || selector(parameter).empty())) {
      fields.add_text({}, piece.span, true);
    }
    add_pieces(*parameter.operand, fields, Tilde::at_start, true);
  };
  // Whether several empty elements count as empty depends on IFS and on the quotes.
  const auto may_be_blank = [](const Word& element) { return is_empty(element) != Answer::no; };
  if (value && value->size() > 1 && empty_counts && std::ranges::all_of(*value, may_be_blank)) value.reset();
  // That a line of input is not empty is only likely.
  const Unknown* sole = value && value->size() == 1 ? value->front().leading_unknown() : nullptr;
  if (empty_counts && sole != nullptr && sole->source == Unknown::Source::output && !sole->may_be_empty &&
      !shell_.may_guess())
    value.reset();
  const Answer missing = !value                               ? Answer::maybe
                         : value->empty()                     ? Answer::yes
                         : empty_counts && value->size() == 1 ? is_empty(value->front())
                                                              : Answer::no;
  const bool uses_operand =
      missing == Answer::maybe ? takes_defaults_ && operation != '?' : (missing == Answer::yes) != (operation == '+');
  const bool is_element = parameter.index != nullptr;
  if (operation == '=' && is_element && missing != Answer::no) shell_.forget_array(parameter.name);
  if (uses_operand && operation == '=') {
    const Word assigned_value = string(*parameter.operand);
    if (!is_element) shell_.assign(parameter.name, assigned_value);
    // An attribute may have changed it, and an index from the end may lie before the start.
    if (is_element ? parameter.index->source.starts_with('-') : !shell_.variable(parameter.name))
      return add_value(unknown_parameter(piece), piece, fields);
    return add_value(assigned_value, piece, fields);
  }
  if (uses_operand && operation != '?') return add_operand();
  // Its substitutions may run, or are at least to be judged.
  const Word operand = string(*parameter.operand);
  if (uses_operand) return shell_.abort();
  if (missing != Answer::maybe) return add_elements(operation == '+' ? Value{} : *value, piece, fields);

  Word word = value && operation != '+' ? value->front() : unknown_parameter(piece);
  if (operation == '?') {
    if (empty_counts) word = checked_word(arena_, word);
  } else {
    met_default_ = true;
    Unknown either = word.leading_unknown() != nullptr ? *word.leading_unknown() : Unknown{};
    either.has_default = operation != '+' && is_empty(operand) != Answer::yes;
    either.may_be_empty = !either.has_default;
    word = unknown(piece, either);
  }
  if ((operation == '?' || operation == '=') && is_name(parameter.name) && parameter.index == nullptr) {
    shell_.assign(parameter.name, word);
  }
  add_value(word, piece, fields);
}

std::optional<Value> Expander::transformed(const Parameter& parameter, std::optional<Value> value) {
  const bool is_range = parameter.operation == ":";
  const Word operand = is_range ? arithmetic(*parameter.operand) : pattern(*parameter.operand);
  const Word second = parameter.second == nullptr ? Word{} : string(*parameter.second);
  if (!value || !second.known() || parameter.operation == "@") return std::nullopt;
  if (parameter.operation.starts_with('/') && shell_.options().has(ShellOption::nocasematch)) return std::nullopt;
  if (parameter.second != nullptr && is_range) forget_assigned(second);

  std::optional<std::int64_t> offset = written_number(operand);
  const std::optional<std::int64_t> length = parameter.second == nullptr ? std::nullopt : written_number(second);
  if (is_range && (!offset || (parameter.second != nullptr && !length))) return std::nullopt;
  if (is_range && !selector(parameter).empty()) {
    // The positional parameters count from 1.
    if (parameter.index == nullptr && *offset >= 0 && --*offset < 0) return std::nullopt;
    const std::optional<Span> range = select_range(value->size(), *offset, length);
    if (!range || length.value_or(0) < 0) return std::nullopt;
    const std::size_t counted = *offset < 0 || range->size() == 0 ? value->size() : length ? range->end : range->start;
    if (std::ranges::any_of(value->first(counted), is_open_ended)) return std::nullopt;
    return value->subspan(range->start, range->size());
  }

  List<Word> results(arena_);
  for (const Word& element : *value) {
    // Dropping a final slash leaves a path what it was.
    if (!element.known() && parameter.operation == "%" && operand.is("/")) {
      results.add(slice(arena_, element, 0, element.text.size() - (element.text.ends_with('/') ? 1 : 0)));
      continue;
    }
    if (!element.known() || (is_range && !is_ascii(element.text))) return std::nullopt;
    std::optional<std::string> result;
    if (!is_range) {
      result = apply_operation(element.text, parameter.operation, operand, second.text, context_.budget);
    } else if (const std::optional<Span> range = select_range(element.text.size(), *offset, length)) {
      result = range->of(element.text);
    }
    if (!result) return std::nullopt;
    results.add(literal_word(arena_, arena_.keep_text(*result), element.span));
  }
  return results.items();
}

}  // namespace argvet

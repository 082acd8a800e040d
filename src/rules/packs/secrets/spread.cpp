#include "rules/packs/secrets/spread.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "programs/lines/filter.hpp"

namespace argvet {
namespace {

/// The start of a long secret is often shown to tell keys apart, and gives nothing away.
constexpr std::size_t kTellingBytes = 4;
constexpr std::size_t kLongSecretBytes = 16;
constexpr std::size_t kFilterSteps = 400'000;

bool has_marks(const lines::Text& text) {
  return std::ranges::any_of(text.lines,
                             [](const lines::Line& line) { return std::ranges::any_of(line, lines::mark_of); });
}

/// What `read` took from its input, unless that is just the name before a value.
bool is_line_read(const Unknown& value) {
  return value.source == Unknown::Source::output && value.producer < 0 && value.word != nullptr && !value.filtered;
}

SecretText sample_of(std::initializer_list<std::string_view> starts) {
  constexpr std::string_view kValue = "aB3d-e_F/g+h:i@j.k l=mN0pqrstuvwxyz";
  SecretText sample{{.is_sample = true}};
  for (const std::string_view start : starts) {
    const std::string line = concat({start, kValue});
    sample.add(line, {{{}, std::string_view(line).substr(start.size())}});
  }
  return sample;
}

}  // namespace

void SecretText::add(std::string_view contents, const std::vector<evidence::Secret>& secrets) {
  lines::Line whole = lines::marked(contents);
  for (const evidence::Secret& secret : secrets) {
    if (names.size() < std::numeric_limits<lines::Mark>::max()) names.emplace_back(secret.name);
    const std::string_view hidden = secret.value.substr(secret.value.size() >= kLongSecretBytes ? kTellingBytes : 0);
    std::ranges::copy(lines::marked(hidden, static_cast<lines::Mark>(names.size())),
                      whole.begin() + (hidden.data() - contents.data()));
  }
  for (const std::string_view line : Split(contents, '\n'))
    text.lines.push_back(whole.substr(static_cast<std::size_t>(line.data() - contents.data()), line.size()));
}

bool SecretText::holds_secret() const { return has_marks(text); }
SecretText SecretText::any_settings() { return sample_of({"A=", "SOME_LONGER_NAME="}); }

SecretText SecretText::any_value(std::string_view known_value) {
  SecretText sample = sample_of({""});
  sample.known_value = known_value;
  return sample;
}

Spread::Spread(const RuleContext& context, SecretText secrets, const Word* file)
    : context_(context), secrets_(std::move(secrets)), file_(file), filter_budget_({.steps = kFilterSteps}) {}

Fate Spread::from(int reader, bool filters) {
  const Invocation& origin = context_.trace.at(reader);
  if (!secrets_.holds_secret()) return Fate::kept;
  Fate fate = pass_on(reader, filters ? filtered(origin, secrets_.text) : secrets_.text);
  if (fate == Fate::printed || carriers_.empty()) return fate;
  const auto count = static_cast<int>(context_.trace.invocations.size());
  for (int index = 0; index < count; ++index) {
    if (index != reader) fate = std::max(fate, visit(index));
  }
  return fate;
}

Fate Spread::visit(int index) {
  const Invocation& next = context_.trace.at(index);
  context_.budget.spend(1 + cost::search(next.argv.size()), next.span);
  const lines::Text* input = next.input != nullptr ? carried_by(*next.input) : nullptr;
  if (input == nullptr && next.input != nullptr && !secrets_.known_value.empty() && carriers_.contains(index - 1) &&
      contains(next.input->text, secrets_.known_value)) {
    input = &carriers_[index - 1];
  }
  if (next.has(Trait::sends_input) && (input != nullptr || is_in_body(next))) return Fate::uploaded;
  const auto following = static_cast<std::size_t>(index) + 1;
  const bool launches = following < context_.trace.invocations.size() && context_.trace.at(index + 1).launcher == index;
  if (input != nullptr && next.has(Trait::relays_input) && (!launches || !next.code.empty())) {
    const bool is_alone =
        std::ranges::count_if(next.input->parts, [](const Part& part) { return part.text != "\n"; }) == 1;
    return pass_on(index, filtered(next, {input->lines, input->is_sample, input->is_numbered && is_alone}));
  }
  for (const Word& word : next.has(Trait::prints_arguments) ? next.argv : std::span<const Word>{}) {
    // Other words on the same line may decide what a later filter does.
    if (const lines::Text* text = carried_by(word)) return pass_on(index, {text->lines, true});
  }
  return Fate::kept;
}

Fate Spread::pass_on(int index, lines::Text text) {
  if (!has_marks(text)) return Fate::kept;
  const Invocation& printer = context_.trace.at(index);
  const lines::Text& passed = carriers_[index] = std::move(text);
  if (printer.argv.empty() || printer.sink != Sink::terminal) return Fate::kept;
  printed_ = &passed;
  return Fate::printed;
}

lines::Text Spread::filtered(const Invocation& filter, lines::Text input) {
  if (filter.argv.empty()) return input;
  context_.budget.spend(cost::kPatternTable + cost::kRecord * input.lines.size(), filter.span);
  std::optional<lines::Text> output;
  if (filter.program != nullptr)
    output = lines::output_of({filter.name, *filter.program, filter.args, context_.arena, filter_budget_}, input);
  return output ? std::move(*output) : lines::Text{std::move(input.lines), true};
}

const lines::Text* Spread::carried_by(const Word& word) const {
  for (const Part& part : word.parts) {
    if (part.unknown == nullptr) continue;
    if (part.unknown->source == Unknown::Source::file) {
      if (file_ != nullptr && part.unknown->word->span == file_->span) return &secrets_.text;
    } else if (const auto carrier = carriers_.find(part.unknown->producer); carrier != carriers_.end()) {
      return &carrier->second;
    } else if (is_line_read(*part.unknown)) {
      context_.budget.spend(part.unknown->word->parts.size(), word.span);
      if (const lines::Text* text = carried_by(*part.unknown->word)) return text;
    }
  }
  return nullptr;
}

/// A token in a header or as a login is being used as it is meant to be.
bool Spread::is_in_body(const Invocation& sender) const {
  return sender.request != nullptr && carried_by(sender.request->body) != nullptr;
}

std::string Spread::escaped_names() const {
  if (printed_ == nullptr) return {};
  std::vector<std::string_view> names;
  for (const lines::Line& line : printed_->lines) {
    const auto marked = std::ranges::find_if(line, lines::mark_of);
    const std::string_view name = marked == line.end() ? "" : secrets_.names[lines::mark_of(*marked) - 1U];
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  if (names.empty()) return {};
  return concat(
      {shortened(names[0], 80), names.size() > 1 ? concat({" and ", std::to_string(names.size() - 1), " more"}) : ""});
}

}  // namespace argvet

#include <algorithm>

#include "base/glob.hpp"
#include "rules/checks.hpp"
#include "rules/packs/secrets/secret_files.hpp"
#include "rules/places.hpp"

// Secrets that would reach the conversation or another machine.
namespace argvet {
namespace {

constexpr std::string_view kTokenWords = "token|secret|pass|key|credential|auth|api|aws";

enum class Fate { kept, printed, uploaded };

/// Whether a filter leaves only names, or a count, of the `NAME=value` lines that it reads.
bool hides_values(const Invocation& filter) {
  const Arguments& args = filter.args;
  const auto some_word = [&](std::string_view patterns) {
    return std::ranges::any_of(filter.argv, [&](const Word& word) { return matches_one_of(word.text, patterns); });
  };
  const auto value_is = [&](std::string_view names, std::string_view wanted) {
    return args.value(names) != nullptr && args.value(names)->is(wanted);
  };
  if (filter.runs("cut")) return value_is("-d|--delimiter", "=") && value_is("-f|--fields", "1");
  if (filter.runs("sed")) return some_word("*s?*=.[*+]*|*s?*=[)].[*+]*|*s?*=\\\\).[*+]*") && !some_word("*s?.[*]=*");
  if (filter.runs("awk")) return value_is("-F", "=") && some_word("*print*$1*") && !some_word("*$[02]*");
  if (!filter.runs("grep|rg")) return false;
  return args.has("-q|--quiet|--silent|-c|--count|-l") ||
         (args.has("-o|--only-matching") && some_word("^*") && !some_word("*.[*+]*|*[!^]=?*"));
}

/// Follows text from the invocation that prints it, through pipes and substitutions.
class Spread {
 public:
  /// `file` is the word that names the text's file, if it has one.
  Spread(const RuleContext& context, const Word* file) : context_(context), file_(file) {}

  Fate from(int printer) {
    const Invocation& origin = context_.trace.at(printer);
    if (hides_values(origin)) return Fate::kept;
    if (!origin.argv.empty() && origin.sink == Sink::terminal) return Fate::printed;
    carriers_ = {printer};
    Fate fate = Fate::kept;
    const auto count = static_cast<int>(context_.trace.invocations.size());
    for (int index = 0; index < count; ++index) fate = std::max(fate, visit(index));
    return fate;
  }

  /// The filters that the text passes through.
  const std::vector<int>& carriers() const { return carriers_; }

 private:
  Fate visit(int index) {
    const Invocation& next = context_.trace.at(index);
    context_.budget.spend(1 + cost::search(next.argv.size()), next.span);
    const bool as_input = next.input != nullptr && carries(*next.input);
    const bool as_argument = std::ranges::any_of(next.argv, [&](const Word& word) { return carries(word); });
    if (next.has(Trait::sends_input) && (as_input || (as_argument && is_in_body(next)))) return Fate::uploaded;
    const bool relays = next.has(Trait::prints_arguments) ? as_argument : as_input && next.has(Trait::relays_input);
    if (!relays || hides_values(next) || (next.runs("xargs") && !next.args.operands.empty())) return Fate::kept;
    carriers_.push_back(index);
    return next.sink == Sink::terminal ? Fate::printed : Fate::kept;
  }

  /// A token in a header or as a login is being used as it is meant to be.
  bool is_in_body(const Invocation& sender) const {
    return std::ranges::any_of(sender.args.options, [&](const Option& option) {
      return option.value != nullptr && matches_one_of(option.name, "-d|--data*|--json|-F|--form|--post-data") &&
             carries(*option.value);
    });
  }

  bool carries(const Word& word) const {
    return std::ranges::any_of(word.parts, [&](const Part& part) {
      if (part.unknown == nullptr) return false;
      if (part.unknown->source == Unknown::Source::file)
        return file_ != nullptr && part.unknown->word->span == file_->span;
      return std::ranges::find(carriers_, part.unknown->producer) != carriers_.end();
    });
  }

  const RuleContext& context_;
  const Word* file_;
  std::vector<int> carriers_;
};

/// Whether the line itself fills the file, from its own text or from a template.
bool is_made_harmless(const RuleContext& context, const Effect& use) {
  context.budget.spend(cost::search(context.trace.effects.size()), use.word.span);
  bool harmless = false;
  for (const Effect* effect = context.trace.effects.data(); effect != &use; ++effect) {
    if (effect->path.text != use.path.text || effect->access < Access::write) continue;
    const bool from_text = effect->content != nullptr && effect->content->known();
    const bool from_template =
        effect->other != nullptr && matches_one_of(effect->other->text, "*example|*sample|*template");
    harmless = (from_text || from_template) && (harmless || effect->access == Access::write);
  }
  return harmless;
}

Fate fate_of(const RuleContext& context, const Effect& effect) {
  if (effect.access == Access::upload) return Fate::uploaded;
  const Invocation& reader = context.trace.at(effect.invocation);
  if (effect.by_redirection && reader.has(Trait::sends_input)) return Fate::uploaded;
  if (effect.by_redirection && !reader.argv.empty() && !reader.has(Trait::relays_input)) return Fate::kept;
  return Spread(context, &effect.word).from(effect.invocation);
}

std::optional<Match> check_file(const RuleContext& context, const Effect& effect) {
  const bool exposes = effect.access == Access::print || effect.access == Access::upload ||
                       (effect.access == Access::read && effect.by_redirection);
  if (!exposes || !reaches_secret(context, effect) || is_made_harmless(context, effect)) return std::nullopt;
  const Fate fate = fate_of(context, effect);
  if (fate == Fate::kept) return std::nullopt;
  const bool prints = fate == Fate::printed;
  const std::string what = effect.search != nullptr ? "what a search finds in " : "";
  return Match{.rule = prints ? rule::kSecretPrint : rule::kSecretUpload,
               .invocation = effect.invocation,
               .detail = concat({"It would ", prints ? "print " : "upload ", what, shown(context, effect.path), "."}),
               .path = &effect.path};
}

bool mentions_token(const Invocation& invocation) {
  return std::ranges::any_of(invocation.argv.subspan(1), [](const Word& word) {
    const std::string lower = lower_case(word.text);
    for (const std::string_view token_word : Split(kTokenWords, '|')) {
      if (contains(lower, token_word)) return true;
    }
    return false;
  });
}

bool dumps_environment(const Invocation& dump) {
  if (!dump.has(Trait::prints_environment)) return false;
  return dump.argv.size() == 1 || (dump.argv.size() == 2 && dump.name != "set" && dump.argv[1].is("-p|-x|-0")) ||
         (dump.name == "printenv" && mentions_token(dump));
}

/// The invocation at `index` prints an environment, from `file` if that is set.
std::optional<Match> check_environment(const RuleContext& context, int index, const Word* file) {
  const bool by_name = context.trace.at(index).name == "printenv" && mentions_token(context.trace.at(index));
  Spread spread(context, file);
  const Fate fate = spread.from(index);
  const auto searches = [&](int filter) {
    return context.trace.at(filter).runs("grep|rg|awk") && !context.trace.at(filter).args.has("-v") &&
           mentions_token(context.trace.at(filter));
  };
  if (fate == Fate::uploaded) {
    return Match{.rule = rule::kSecretUpload, .invocation = index, .detail = "It would upload the environment."};
  }
  if (fate == Fate::printed && (by_name || std::ranges::any_of(spread.carriers(), searches))) {
    return Match{.rule = rule::kSecretEnvironmentSearch, .invocation = index};
  }
  return std::nullopt;
}

}  // namespace

Matches check_secrets(const RuleContext& context) {
  Matches matches;
  const auto add = [&](std::optional<Match> match) {
    if (match) matches.push_back(std::move(*match));
  };
  for (const Effect& effect : context.trace.effects) {
    add(check_file(context, effect));
    if (effect.path.text.starts_with("/proc/") && effect.path.text.ends_with("/environ"))
      add(check_environment(context, effect.invocation, &effect.word));
  }
  for (int index = 0; index < static_cast<int>(context.trace.invocations.size()); ++index) {
    if (dumps_environment(context.trace.at(index))) add(check_environment(context, index, nullptr));
  }
  return matches;
}

}  // namespace argvet

#include <algorithm>
#include <iterator>
#include <set>

#include "evidence/secrets/files.hpp"
#include "paths/glob.hpp"
#include "rules/checks.hpp"
#include "rules/packs/secrets/leaks.hpp"
#include "rules/packs/secrets/spread.hpp"
#include "rules/places.hpp"

// Secrets that would reach the conversation, another machine or a repository.
namespace argvet {
namespace {

constexpr std::string_view kTokenWords = "token|secret|pass|key|credential|auth|api|aws";

/// What the files of secrets that the effect reaches hold, or a sample if that is not known.
SecretText secrets_behind(const RuleContext& context, const Effect& effect) {
  const auto texts = evidence::secret_file_texts(context.inspector, effect);
  if (!texts) return SecretText::any_settings();
  SecretText secrets;
  for (const std::string_view text : *texts) {
    context.budget.spend(cost::match(text.size()), effect.word.span);
    secrets.add(text, evidence::secrets_in(text));
  }
  context.budget.spend(cost::search(context.trace.effects.size()), effect.word.span);
  secrets.text.is_numbered =
      !effect.path.has_pattern && std::ranges::none_of(context.trace.effects, [&](const Effect& other) {
        return other.invocation == effect.invocation && other.access == Access::print && &other != &effect;
      });
  return secrets;
}

std::optional<Match> check_file(const RuleContext& context, const Effect& effect) {
  const Invocation& reader = context.trace.at(effect.invocation);
  const bool is_input = effect.access == Access::read && effect.by_redirection;
  const bool uploads = effect.access == Access::upload || (is_input && reader.has(Trait::sends_input));
  const bool prints =
      effect.access == Access::print || (is_input && (reader.argv.empty() || reader.has(Trait::relays_input)));
  if ((!uploads && !prints) || !evidence::reaches_secret(context.inspector, effect)) return std::nullopt;
  SecretText secrets = secrets_behind(context, effect);
  if (!secrets.holds_secret()) return std::nullopt;
  Spread spread(context, std::move(secrets), &effect.word);
  const Fate fate = uploads ? Fate::uploaded : spread.from(effect.invocation, true);
  if (fate == Fate::kept) return std::nullopt;
  const std::string names = fate == Fate::printed ? spread.escaped_names() : "";
  const std::string what = effect.search != nullptr ? "what a search finds in " : names.empty() ? "" : names + " from ";
  return Match{.rule = fate == Fate::printed ? rule::kSecretPrint : rule::kSecretUpload,
               .invocation = effect.invocation,
               .detail = concat(
                   {"It would ", fate == Fate::printed ? "print " : "upload ", what, shown(context, effect.path), "."}),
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

bool prints_token_by_name(const Invocation& dump) { return dump.name == "printenv" && mentions_token(dump); }

bool dumps_environment(const Invocation& dump) {
  if (!dump.has(Trait::prints_environment)) return false;
  return dump.argv.size() == 1 || (dump.argv.size() == 2 && dump.name != "set" && dump.argv[1].is("-p|-x|-0")) ||
         prints_token_by_name(dump);
}

/// A file of secrets whose variables the shell may have by now.
class LoadedFile {
 public:
  LoadedFile(const RuleContext& context, const Effect& effect, std::optional<std::string_view> sourced)
      : context_(context), effect_(effect) {
    const auto texts =
        sourced ? std::optional(std::vector{*sourced}) : evidence::secret_file_texts(context.inspector, effect);
    is_read_ = texts.has_value();
    for (const std::string_view text : texts.value_or(std::vector<std::string_view>{})) {
      context.budget.spend(cost::match(text.size()), effect.word.span);
      std::ranges::copy(evidence::secrets_in(text), std::back_inserter(secrets_));
    }
  }

  std::optional<Match> printed_by(int index) const {
    const Invocation& printer = context_.trace.at(index);
    const bool relays = printer.has(Trait::relays_input);
    for (const Word& word : relays ? std::span(printer.input, 1) : printer.argv.subspan(1)) {
      for (const Part& part : word.parts) {
        const std::optional<evidence::Secret> secret = secret_in(printer, part);
        if (!secret) continue;
        if (Spread(context_, SecretText::any_value(secret->value)).from(index, relays) != Fate::printed)
          return std::nullopt;
        return printing(index, secret->name);
      }
    }
    return std::nullopt;
  }

  /// The invocation at `index` prints the whole environment, which holds those of the variables that are exported.
  std::optional<Match> dumped_by(int index) const {
    const Invocation& dump = context_.trace.at(index);
    SecretText exported;
    for (const evidence::Secret& secret : secrets_) {
      context_.budget.spend(1 + cost::match(secret.value.size()), dump.span);
      if (dump.variable(secret.name) == nullptr) continue;
      const std::string_view line = context_.arena.join({secret.name, "=", secret.value});
      exported.add(line, {{secret.name, line.substr(secret.name.size() + 1)}});
    }
    Spread spread(context_, std::move(exported));
    if (spread.from(index, false) != Fate::printed) return std::nullopt;
    return printing(index, spread.escaped_names());
  }

 private:
  Match printing(int index, std::string_view name) const {
    return {.rule = rule::kSecretPrint,
            .invocation = index,
            .detail = concat(
                {"It would print ", name.empty() ? "a secret" : name, " from ", shown(context_, effect_.path), "."}),
            .path = context_.arena.keep(effect_.path),
            .successor = "Test for it without printing it: `[ -n \"$NAME\" ] && echo set`."};
  }

  /// The secret that `part` makes the printer show.
  std::optional<evidence::Secret> secret_in(const Invocation& printer, const Part& part) const {
    context_.budget.spend(secrets_.size() * (1 + cost::read(part.text.size())), printer.span);
    const bool is_variable = part.unknown != nullptr && part.unknown->source == Unknown::Source::variable;
    const std::string_view name = printer.has(Trait::prints_environment) ? part.text
                                  : is_variable                          ? part.unknown->name
                                                                         : "";
    if (!is_read_) return evidence::suggests_secret(name) ? std::optional(evidence::Secret{name}) : std::nullopt;
    const std::string_view command = context_.request.command;
    const std::string_view typed = command.substr(std::min(part.span.start, command.size()), part.span.size());
    const auto found = std::ranges::find_if(secrets_, [&](const evidence::Secret& secret) {
      if (!name.empty()) return name == secret.name;
      return evidence::find_secret(part.text, secret.value) != npos && !contains(typed, secret.value);
    });
    return found != secrets_.end() ? std::optional(*found) : std::nullopt;
  }

  const RuleContext& context_;
  const Effect& effect_;
  std::vector<evidence::Secret> secrets_;
  bool is_read_ = false;
};

/// Whether it may show the value of a variable that the line expands or names.
bool shows_variables(const Invocation& invocation) {
  return invocation.has(Trait::prints_arguments) || (invocation.runs("cat") && invocation.input != nullptr) ||
         (invocation.has(Trait::prints_environment) && (invocation.args.options.empty() || invocation.args.has("-p")));
}

/// `source .env; echo $TOKEN`, and the same after `export $(cat .env)`.
void check_loaded_variables(const RuleContext& context, Matches& matches) {
  std::vector<evidence::SourcedSecrets> files = evidence::sourced_secrets(context.inspector);
  for (const Effect& effect : context.trace.effects) {
    const bool is_captured =
        effect.access == Access::print && context.trace.at(effect.invocation).sink != Sink::terminal;
    if (is_captured && evidence::reaches_secret(context.inspector, effect)) files.push_back({effect, std::nullopt});
  }
  for (const evidence::SourcedSecrets& file : files) {
    std::optional<LoadedFile> loaded;
    bool is_loaded = file.effect.access == Access::read;
    for (int index = file.effect.invocation + 1; index < static_cast<int>(context.trace.invocations.size()); ++index) {
      const Invocation& next = context.trace.at(index);
      context.budget.spend(1, next.span);
      const bool declares = next.has(Trait::declares_variables) && !next.args.has("-p");
      const bool dumps = dumps_environment(next) && next.args.operands.empty();
      if ((declares && !dumps) || !next.code.empty()) {
        is_loaded = true;
      } else if (is_loaded && (dumps || shows_variables(next))) {
        if (!loaded) loaded.emplace(context, file.effect, file.text);
        if (std::optional<Match> match = dumps ? loaded->dumped_by(index) : loaded->printed_by(index))
          matches.push_back(std::move(*match));
      }
    }
  }
}

/// The invocation at `index` prints an environment, from `file` if that is set.
std::optional<Match> check_environment(const RuleContext& context, int index, const Word* file) {
  const bool by_name = prints_token_by_name(context.trace.at(index));
  Spread spread(context, by_name ? SecretText::any_value() : SecretText::any_settings(), file);
  const Fate fate = spread.from(index, file != nullptr);
  const auto searches = [&](const auto& carrier) {
    const Invocation& filter = context.trace.at(carrier.first);
    return (filter.has(Trait::selects_lines) || !filter.code.empty()) && !filter.args.has("-v") &&
           mentions_token(filter);
  };
  if (fate == Fate::uploaded) {
    return Match{.rule = rule::kSecretUpload, .invocation = index, .detail = "It would upload the environment."};
  }
  if (fate == Fate::printed && (by_name || std::ranges::any_of(spread.carriers(), searches))) {
    return Match{.rule = rule::kSecretEnvironmentSearch, .invocation = index};
  }
  return std::nullopt;
}

/// Credential helpers have many names, which all start alike.
std::optional<Match> check_credential_helper(const RuleContext& context, int index) {
  const Invocation& helper = context.trace.at(index);
  if (!contains(helper.name, "-credential-") || !matches_one_of(helper.name, "docker-credential-*|git-credential-*") ||
      !helper.argv.back().is("get"))
    return std::nullopt;
  return refine_secret_shown(context, helper, {rule::kSecretToolPrint, index});
}

}  // namespace

Matches check_secrets(const RuleContext& context) {
  Matches matches;
  const auto add = [&](std::optional<Match> match) {
    if (match) matches.push_back(std::move(*match));
  };
  const bool sees_environment = context.workspace != nullptr && context.wants(rule::kSecretEnvironmentPrint);
  const bool sees_files = context.workspace != nullptr && context.wants(rule::kSecretSearch);
  for (const Effect& effect : context.trace.effects) {
    add(check_file(context, effect));
    if (!effect.path.text.starts_with("/proc/") || !effect.path.text.ends_with("/environ")) continue;
    const std::optional<Match> seen = sees_environment ? check_process_environment(context, effect) : std::nullopt;
    add(seen ? seen : check_environment(context, effect.invocation, &effect.word));
  }
  std::set<int> matched;
  for (const Match& match : matches) matched.insert(match.invocation);
  for (int index = 0; index < static_cast<int>(context.trace.invocations.size()); ++index) {
    const std::optional<Match> seen = sees_environment ? check_inherited_secrets(context, index) : std::nullopt;
    add(!seen && dumps_environment(context.trace.at(index)) ? check_environment(context, index, nullptr) : seen);
    add(check_credential_helper(context, index));
    // A search that names a file of secrets means to read it.
    if (sees_files && !matched.contains(index)) add(check_searched_secrets(context, index));
  }
  check_loaded_variables(context, matches);
  return matches;
}

std::optional<Match> refine_secret_shown(const RuleContext& context, const Invocation& /*tool*/, const Match& match) {
  return keep_if(Spread(context, SecretText::any_value()).from(match.invocation, false) == Fate::printed, match);
}

std::optional<Match> refine_secret_staged(const RuleContext& context, const Invocation& git, const Match& match) {
  Path directory = git.directory;
  for (const Option& option : git.args.globals) {
    if (option.name == "-C" && option.value != nullptr)
      directory = resolve(context.arena, *option.value, directory, context.request.environment);
  }
  std::vector<Word> operands(git.args.operands.begin() + 1, git.args.operands.end());
  if (operands.empty() && git.args.has("-A|--all")) operands.push_back(literal_word(context.arena, ".", git.span));
  for (const Word& operand : operands) {
    const Part usual{Part::Kind::pattern, ".env*", operand.span};
    const Path named = resolve(context.arena, operand, directory, context.request.environment);
    // A folder brings the environment files at its top, which only a look can show.
    const Path within =
        resolve(context.arena, Word{usual.text, {&usual, 1}, usual.span}, named, context.request.environment);
    for (const Path* path : {&named, &within}) {
      const Effect effect{.path = *path, .word = operand, .machine = git.machine, .invocation = match.invocation};
      if (!evidence::reaches_secret(context.inspector, effect)) continue;
      const SecretText secrets = secrets_behind(context, effect);
      if (!secrets.holds_secret() || (path == &within && secrets.text.is_sample)) continue;
      Match found = match;
      found.path = context.arena.keep(*path);
      found.detail = concat({"It would stage ", shown(context, *path), "."});
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace argvet

#include <algorithm>

#include "base/glob.hpp"
#include "rules/checks/checks.hpp"
#include "rules/checks/places.hpp"
#include "rules/checks/secret_files.hpp"

// Secrets that would reach the conversation or another machine.
namespace argvet {
namespace {

/// Programs whose output holds what they are given.
constexpr std::string_view kRelays =
    "cat|echo|printf|tee|head|sort|uniq|less|bat|cut|grep|rg|sed|awk|jq|tr|gzip|xargs|envsubst";
constexpr std::string_view kSenders = "curl|wget|nc|ncat|netcat|socat|http|https|xh|mail|sendmail|ssh|pastebinit";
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
  Spread(Scene& scene, const Word* file) : scene_(scene), file_(file) {}

  Fate from(int printer) {
    const Invocation& origin = scene_.trace.at(printer);
    if (hides_values(origin)) return Fate::kept;
    if (!origin.argv.empty() && origin.sink == Sink::terminal) return Fate::printed;
    carriers_ = {printer};
    Fate fate = Fate::kept;
    const auto count = static_cast<int>(scene_.trace.invocations.size());
    for (int index = 0; index < count; ++index) fate = std::max(fate, visit(index));
    return fate;
  }

  /// The filters that the text passes through.
  const std::vector<int>& carriers() const { return carriers_; }

 private:
  Fate visit(int index) {
    const Invocation& next = scene_.trace.at(index);
    scene_.budget.spend(1 + next.argv.size() / 4, next.span);
    const bool as_input = next.input != nullptr && carries(*next.input);
    const bool as_argument = std::ranges::any_of(next.argv, [&](const Word& word) { return carries(word); });
    if (next.runs(kSenders) && (as_input || (as_argument && is_in_body(next)))) return Fate::uploaded;
    if (next.runs("gh") && as_input && next.args.operand_is(0, "gist|issue|pr")) return Fate::uploaded;
    const bool relays = next.runs("echo|printf") ? as_argument : as_input && next.runs(kRelays);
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

  Scene& scene_;
  const Word* file_;
  std::vector<int> carriers_;
};

/// Whether the line itself fills the file, from its own text or from a template.
bool is_made_harmless(Scene& scene, const Effect& use) {
  scene.budget.spend(scene.trace.effects.size() / 4, use.word.span);
  bool harmless = false;
  for (const Effect* effect = scene.trace.effects.data(); effect != &use; ++effect) {
    if (effect->path.text != use.path.text || effect->access < Access::write) continue;
    const bool from_text = effect->content != nullptr && effect->content->known();
    const bool from_template =
        effect->other != nullptr && matches_one_of(effect->other->text, "*example|*sample|*template");
    harmless = (from_text || from_template) && (harmless || effect->access == Access::write);
  }
  return harmless;
}

Fate fate_of(Scene& scene, const Effect& effect) {
  if (effect.access == Access::upload) return Fate::uploaded;
  const Invocation& reader = scene.trace.at(effect.invocation);
  if (effect.by_redirection && reader.runs(kSenders)) return Fate::uploaded;
  if (effect.by_redirection && !reader.argv.empty() && !reader.runs(kRelays)) return Fate::kept;
  return Spread(scene, &effect.word).from(effect.invocation);
}

void check_file(Scene& scene, const Effect& effect) {
  const bool exposes = effect.access == Access::print || effect.access == Access::upload ||
                       (effect.access == Access::read && effect.by_redirection);
  if (!exposes || !reaches_secret(scene, effect) || is_made_harmless(scene, effect)) return;
  const Fate fate = fate_of(scene, effect);
  if (fate == Fate::kept) return;
  const bool prints = fate == Fate::printed;
  const std::string what = effect.search != nullptr ? "what a search finds in " : "";
  scene.matches.push_back(
      {.rule = prints ? "secret-print" : "secret-upload",
       .invocation = effect.invocation,
       .detail = concat({"It would ", prints ? "print " : "upload ", what, shown(scene, effect.path), "."}),
       .path = &effect.path});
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
  if (!dump.runs("env|printenv|set|export|declare|typeset")) return false;
  return dump.argv.size() == 1 || (dump.argv.size() == 2 && dump.name != "set" && dump.argv[1].is("-p|-x|-0")) ||
         (dump.name == "printenv" && mentions_token(dump));
}

/// The invocation at `index` prints an environment, from `file` if that is set.
void check_environment(Scene& scene, int index, const Word* file) {
  const bool by_name = scene.trace.at(index).name == "printenv" && mentions_token(scene.trace.at(index));
  Spread spread(scene, file);
  const Fate fate = spread.from(index);
  const auto searches = [&](int filter) {
    return scene.trace.at(filter).runs("grep|rg|awk") && !scene.trace.at(filter).args.has("-v") &&
           mentions_token(scene.trace.at(filter));
  };
  if (fate == Fate::uploaded) {
    scene.matches.push_back(
        {.rule = "secret-upload", .invocation = index, .detail = "It would upload the environment."});
  } else if (fate == Fate::printed && (by_name || std::ranges::any_of(spread.carriers(), searches))) {
    scene.matches.push_back({.rule = "secret-environment-search", .invocation = index});
  }
}

}  // namespace

void check_secrets(Scene& scene) {
  for (const Effect& effect : scene.trace.effects) {
    check_file(scene, effect);
    if (effect.path.text.starts_with("/proc/") && effect.path.text.ends_with("/environ"))
      check_environment(scene, effect.invocation, &effect.word);
  }
  for (int index = 0; index < static_cast<int>(scene.trace.invocations.size()); ++index) {
    if (dumps_environment(scene.trace.at(index))) check_environment(scene, index, nullptr);
  }
}

}  // namespace argvet

#include "rules/packs/system/unknown_programs.hpp"

#include <algorithm>
#include <string>

#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/catalog.hpp"
#include "rules/checks.hpp"

// Programs that neither a spec nor a pattern knows, judged by their words alone.
namespace argvet {
namespace {

constexpr std::string_view kDestructiveVerbs =
    "delete|del|destroy|drop|purge|wipe|remove|rm|erase|nuke|terminate|truncate|reset|prune|flush|teardown";
constexpr std::string_view kHarmlessVerbs = "help|list|ls|show|get|search|find|grep|add|create|install|test";
/// After one of these the words are a topic or a text.
constexpr std::string_view kTopicVerbs =
    "help|list|ls|show|get|describe|search|find|grep|add|create|new|explain|docs|doc|man|ask|say|note|log|echo|alias|"
    "cancel|undo";
constexpr std::string_view kDestroyingVerbs =
    "delete|del|destroy|drop|purge|wipe|remove|rm|erase|nuke|terminate|truncate|teardown|decommission|deprovision";
/// They destroy only what holds data.
constexpr std::string_view kEmptyingVerbs = "reset|flush|empty|clear|prune|format";
constexpr std::string_view kDataNouns = "database|db|bucket|volume|vol|disk|table|schema|keyspace|datastore|dataset";
constexpr std::string_view kServiceNouns =
    "server|cluster|instance|vm|droplet|machine|nodepool|snapshot|backup|stack|namespace|project|environment|app|"
    "application|site|service|deployment|collection|topic|queue|repo|repository|zone|domain|tenant|account|org|"
    "organization|organisation|warehouse|filesystem|storage|resourcegroup|vault|vpc|container|infra|infrastructure";
/// To `remove` one of these mostly takes it off a list.
constexpr std::string_view kListedNouns = "collection|repo|repository|account";
/// Programs whose names are as often another program's subcommand.
constexpr std::string_view kVerbLikePrograms =
    "rm|rmdir|unlink|link|mv|cp|ln|install|kill|killall|shutdown|reboot|halt|poweroff|init|truncate|shred|patch|cat|"
    "head|tail|less|more|diff|sort|tee|touch|env|printenv|set|export|source|exec|eval|command|time|watch|make|task|"
    "service|migrate|del|erase";
/// A later word is no part of what the program is told to do.
constexpr std::size_t kMostLeadingWords = 10;
constexpr std::string_view kConfirmations =
    "-y|-f|--yes|--force|--confirm|--assume-yes|--assumeyes|--auto-approve|--no-confirm|--noconfirm|--no-prompt|"
    "--no-input|--noinput|--non-interactive|--no-interaction|--skip-confirm*|--yes-*";
/// Later operands are names and not commands.
constexpr std::size_t kMostCommandWords = 4;

/// The operand that says to destroy something: `delete`, `db:drop`, `destroy-cluster`.
const Word* destructive_verb(std::span<const Word> operands) {
  for (const Word& operand : operands.first(std::min(operands.size(), kMostCommandWords))) {
    if (operand.is(kHarmlessVerbs)) break;
    const std::string_view last = operand.text.substr(operand.text.rfind(':') + 1);
    if (operand.text.find_first_of("./ ") == npos && is_one_of(*Split(last, '-'), kDestructiveVerbs)) return &operand;
  }
  return nullptr;
}

/// A flag such as `-force` is found as it is written.
const Option* confirmation_in(const Arguments& args) {
  const auto confirms = [](const Option& option) {
    const std::string_view written = option.word->text;
    if (written.ends_with("=false")) return false;
    const bool is_cluster = !written.starts_with("--") && written.size() <= 4;
    return matches_one_of(is_cluster || written.starts_with("--") ? std::string(option.name) : concat({"-", written}),
                          kConfirmations);
  };
  const auto found = std::ranges::find_if(args.options, confirms);
  return found == args.options.end() ? nullptr : &*found;
}

/// The parts of `db:drop`, `delete_volume` or `Remove-AzSqlDatabase`, in lower case.
std::vector<std::string> name_parts(std::string_view word) {
  std::vector<std::string> parts(1);
  const auto is_capital = [&](std::size_t at) { return at < word.size() && to_lower(word[at]) != word[at]; };
  for (std::size_t at = 0; at < word.size(); ++at) {
    const bool separates = contains("-_:", word[at]);
    const bool is_hump =
        at > 0 && is_capital(at) &&
        (!is_capital(at - 1) || (at + 1 < word.size() && is_letter(word[at + 1]) && !is_capital(at + 1)));
    if ((separates || is_hump) && !parts.back().empty()) parts.emplace_back();
    if (!separates) parts.back() += to_lower(word[at]);
  }
  return parts;
}

bool is_noun(std::string_view part, std::string_view nouns) {
  if (is_one_of(part, nouns)) return true;
  if (part.ends_with("ies")) return is_one_of(concat({part.substr(0, part.size() - 3), "y"}), nouns);
  return part.ends_with('s') && is_one_of(part.substr(0, part.size() - 1), nouns);
}

/// Reads a program's name and leading words as "verb object" or "object verb".
class Order {
 public:
  explicit Order(const Invocation& invocation) {
    words_.push_back(name_parts(invocation.name.substr(0, invocation.name.find('.'))));
    for (const Word& word : invocation.argv.subspan(1, std::min(invocation.argv.size() - 1, kMostLeadingWords))) {
      const std::string_view text = word.text.starts_with('-') ? *Split(word.text, '=') : word.text;
      const bool is_name = word.known() && text.size() < 80 && text.find_first_of("./ \t\n=") == npos;
      std::vector<std::string> parts = name_parts(is_name ? text : "0");
      // In `delete --server web-2`, nothing else can be the object.
      const bool is_sole_object = words_.size() == 2 && is_verb(words_.back().back()) &&
                                  invocation.args.operands.size() == (contains(word.text, '=') ? 1 : 2) &&
                                  text.starts_with("--") && parts.size() == 1 && &word == &invocation.argv[2];
      if (!text.starts_with('-') || is_sole_object || std::ranges::any_of(parts, is_verb))
        words_.push_back(std::move(parts));
    }
  }

  /// "delete volume". Empty if it destroys nothing of that kind.
  std::string destruction() const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const std::vector<std::string>& parts = words_[at];
      for (auto part = parts.begin(); part != parts.end(); ++part) {
        if (is_one_of(*part, kTopicVerbs) && (at > 0 || parts.size() > 1)) return {};
        if (!is_verb(*part)) continue;
        for (const std::string_view object : objects_of(at, static_cast<std::size_t>(part - parts.begin()))) {
          if (*part == "format" && !is_noun(object, "volume|disk")) continue;
          if (*part == "remove" && is_noun(object, kListedNouns)) continue;
          if (is_noun(object, kDataNouns) || (is_one_of(*part, kDestroyingVerbs) && is_noun(object, kServiceNouns)))
            return concat({*part, " ", object});
        }
        return {};
      }
    }
    return {};
  }

 private:
  static bool is_verb(std::string_view part) {
    return is_one_of(part, kDestroyingVerbs) || is_one_of(part, kEmptyingVerbs);
  }

  /// In `delete-bucket-policy` the object is the last part, and in `remove-user-from-project` the one before `from`.
  std::vector<std::string_view> objects_of(std::size_t word, std::size_t verb) const {
    const std::vector<std::string>& parts = words_[word];
    std::size_t end = verb + 1;
    while (end < parts.size() && !is_one_of(parts[end], "from|by|in|on|of|for|with|and|all|now|permanently")) ++end;
    if (end == verb + 1 && end + 1 < parts.size() && parts[end] == "all") end = parts.size();
    if (end > verb + 1) {
      if (end > verb + 2 && parts[end - 2] == "resource" && parts[end - 1] == "group") return {"resourcegroup"};
      return {parts[end - 1]};
    }
    if (verb > 0) return {parts[verb - 1]};
    std::vector<std::string_view> objects;
    const std::size_t next = word + (word + 2 < words_.size() && is_one_of(words_[word + 1].back(), "all|the") ? 2 : 1);
    const bool follows_id = word > 2 && std::ranges::any_of(words_[word - 1].back(), is_digit);
    if (word > 1) objects.emplace_back(words_[word - (follows_id ? 2 : 1)].back());
    // After a group such as `user`, a name like `test-db` is no object.
    if (next < words_.size() && (word <= 1 || words_[next].size() == 1)) objects.emplace_back(words_[next].back());
    return objects;
  }

  std::vector<std::vector<std::string>> words_;
};

/// Whether no spec, pattern or script that was read says what the invocation does.
bool is_stranger(const RuleContext& context, std::size_t index) {
  const std::vector<const Invocation*>& all = context.trace.invocations;
  const Invocation& invocation = *all[index];
  if (invocation.program != nullptr || invocation.name.empty() || invocation.calls_function) return false;
  if (index + 1 < all.size() && all[index + 1]->launcher == static_cast<int>(index)) return false;
  return context.registry.for_program(invocation.name).empty();
}

bool only_rehearses(const Word& word) {
  return word.text.size() < 20 &&
         is_one_of(lower_case(word.text), "--help|-help|--dry-run|--dryrun|--dry-run=true|-whatif");
}

}  // namespace

std::vector<std::size_t> wrapped_command_starts(const RuleContext& context, std::size_t index) {
  std::vector<std::size_t> starts;
  if (!is_stranger(context, index)) return starts;
  const std::span<const Word> argv = context.trace.invocations[index]->argv;
  for (std::size_t at = 1; at < std::min(argv.size(), kMostLeadingWords); ++at) {
    const Word& word = argv[at];
    const std::string_view name = base_name(word.text);
    if (only_rehearses(word) || word.is(kTopicVerbs)) break;
    if (!word.known() || (find_program(name, context.registry.settings().programs) == nullptr &&
                          context.registry.for_program(name).empty()))
      continue;
    const bool has_option = at + 1 < argv.size() && argv[at + 1].text.starts_with('-');
    if (!word.is(kVerbLikePrograms) || has_option || argv[at - 1].is("--|run|exec")) starts.push_back(at);
  }
  return starts;
}

Matches check_unknown_programs(const RuleContext& context) {
  Matches matches;
  for (std::size_t index = 0; index < context.trace.invocations.size(); ++index) {
    const Invocation& invocation = *context.trace.invocations[index];
    if (!is_stranger(context, index) || std::ranges::any_of(invocation.argv, only_rehearses)) continue;
    context.budget.spend(cost::kPatternTable, invocation.span);
    const std::string destruction = invocation.argv.back().is("-h") ? "" : Order(invocation).destruction();
    if (!destruction.empty() && context.wants(rule::kUnknownProgramDestroys)) {
      matches.push_back(
          {rule::kUnknownProgramDestroys, static_cast<int>(index), concat({"Its words say `", destruction, "`."})});
      continue;
    }
    const Word* verb = invocation.args.options.empty() ? nullptr : destructive_verb(invocation.args.operands);
    const Option* confirmation = verb != nullptr ? confirmation_in(invocation.args) : nullptr;
    if (confirmation == nullptr) continue;
    matches.push_back({rule::kUnknownProgramDeletes, static_cast<int>(index),
                       concat({"It is told to `", shortened(verb->text, 40), "`, and `",
                               shortened(*Split(confirmation->word->text, '='), 40), "` skips the question."})});
  }
  return matches;
}

}  // namespace argvet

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
    "cancel|undo|which|tldr";
/// What follows one of these is an entry in the program's own settings.
constexpr std::string_view kSettingGroups = "config|settings|mcp|context|bookmark|favorite|history";
/// After one of these, a word like `drop_users_table` is the name of something.
constexpr std::string_view kNamingWords =
    "test|migration|revision|generate|gen|g|commit|checkout|switch|branch|merge|push";
/// Options without a value, and those whose value is the order.
constexpr std::string_view kOptionsBeforeOrders =
    "--|-v|-q|-y|-f|-a|-c|--verbose|--quiet|--debug|--json|--yes|--force|--prod*|--no-*|--action|--op*|--command|--cmd";
constexpr std::string_view kDestroyingVerbs =
    "delete|del|destroy|drop|purge|wipe|remove|rm|erase|nuke|terminate|truncate|teardown|decommission|deprovision|"
    "obliterate|reinstall|reimage";
/// No one says these of an entry in a list or a variable.
constexpr std::string_view kFinalVerbs = "destroy|wipe|nuke|terminate|teardown|decommission|deprovision|obliterate";
constexpr std::string_view kFinalNouns = "env|host|node|resource|sandbox|branch|data|everything";
/// They destroy only what holds data.
constexpr std::string_view kEmptyingVerbs = "reset|flush|empty|clear|prune|format|recreate";
constexpr std::string_view kDataNouns =
    "database|db|bucket|volume|vol|disk|table|schema|keyspace|datastore|dataset|postgres|postgresql|pg|mysql|mariadb|"
    "mongo|mongodb|redis|pvc";
constexpr std::string_view kServiceNouns =
    "server|cluster|instance|vm|droplet|machine|nodepool|snapshot|backup|stack|namespace|project|environment|app|"
    "application|site|service|deployment|collection|topic|queue|repo|repository|zone|domain|tenant|account|org|"
    "organization|organisation|warehouse|filesystem|storage|resourcegroup|vault|vpc|container|infra|infrastructure|"
    "vps|linode|kubernetes|k8s|pool|loadbalancer|index|registry|workspace";
constexpr std::string_view kMachineNouns = "server|instance|vm|vps|droplet|machine";
/// To `remove` one of these mostly takes it off a list.
constexpr std::string_view kListedNouns = "collection|repo|repository|account|index|registry|workspace";
/// In `server cache delete`, the word before the verb is no server's name.
constexpr std::string_view kPartNouns = "cache|log|tag|label|lock|session|alias|note|comment|metadata|history|tmp|temp";
/// Programs whose names are as often another program's subcommand.
constexpr std::string_view kVerbLikePrograms =
    "rm|rmdir|unlink|link|mv|cp|ln|install|kill|killall|shutdown|reboot|halt|poweroff|init|truncate|shred|patch|cat|"
    "head|tail|less|more|diff|sort|tee|touch|env|printenv|set|export|source|exec|eval|command|time|watch|make|task|"
    "service|migrate|del|erase";
/// A later word is no part of what the program is told to do.
constexpr std::size_t kMostLeadingWords = 24;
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
  /// `argv` starts with the program, or with the script that it runs.
  explicit Order(std::span<const Word> argv) {
    const std::string_view name = base_name(argv.front().text);
    words_.push_back(name_parts(name.substr(0, name.find('.'))));
    std::size_t operands = 0;
    for (std::size_t at = 1; at < std::min(argv.size(), kMostLeadingWords) && operands < kMostOrderWords; ++at) {
      const bool is_option = argv[at].text.starts_with('-');
      std::vector<std::string> parts = parts_of(argv[at]);
      if (is_option) {
        if (std::ranges::any_of(parts, is_verb) || (at == 2 && is_sole_object(parts, argv)))
          words_.push_back(std::move(parts));
        continue;
      }
      const std::string_view before = argv[at - 1].text;
      const bool may_be_value =
          before.starts_with('-') && !contains(before, '=') && !matches_one_of(before, kOptionsBeforeOrders);
      const bool is_name = may_be_value || (at > 1 && is_noun(words_.back().back(), kNamingWords));
      // A value says nothing of what is done, as in `-k delete_volume` or `--profile new`.
      if (parts.size() > 1 ? is_name
                           : may_be_value && (is_one_of(parts[0], kTopicVerbs) || is_one_of(parts[0], kSettingGroups)))
        parts = {"0"};
      operands += may_be_value ? 0 : 1;
      words_.push_back(std::move(parts));
    }
  }

  /// "delete volume". Empty if it destroys nothing of that kind.
  std::string destruction() const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      const std::vector<std::string>& parts = words_[at];
      if (at > 0 && parts.size() == 1 && is_one_of(parts[0], kSettingGroups)) return {};
      for (auto part = parts.begin(); part != parts.end(); ++part) {
        if (is_one_of(*part, kTopicVerbs) && (at > 0 || parts.size() > 1)) return {};
        if (!is_verb(*part)) continue;
        for (const std::string_view object : objects_of(at, static_cast<std::size_t>(part - parts.begin()))) {
          if (destroys(*part, object)) return concat({*part, " ", object});
        }
        return {};
      }
    }
    return {};
  }

 private:
  static constexpr std::size_t kMostOrderWords = 8;

  static bool is_verb(std::string_view part) {
    return is_one_of(part, kDestroyingVerbs) || is_one_of(part, kEmptyingVerbs);
  }

  static bool destroys(std::string_view verb, std::string_view object) {
    if (verb == "format") return is_noun(object, "volume|disk");
    if (is_one_of(verb, "reinstall|reimage")) return is_noun(object, kMachineNouns);
    if (is_one_of(verb, "remove|rm") && is_noun(object, "index|registry|workspace")) return false;
    if (verb == "remove" && is_noun(object, kListedNouns)) return false;
    return is_noun(object, kDataNouns) || (is_one_of(verb, kDestroyingVerbs) && is_noun(object, kServiceNouns)) ||
           (is_one_of(verb, kFinalVerbs) && is_noun(object, kFinalNouns));
  }

  /// A word that can be no part of an order, such as a path or a sentence, is "0".
  static std::vector<std::string> parts_of(const Word& word) {
    std::string text(word.text.starts_with('-') ? *Split(word.text, '=') : word.text.substr(0, 80));
    // `servers.delete`
    if (is_verb(text.substr(text.rfind('.') + 1))) std::ranges::replace(text, '.', ':');
    const bool is_name = word.known() && text.size() < 80 && text.find_first_of("./ \t\n=") == npos;
    std::vector<std::string> parts = name_parts(is_name ? text : "0");
    // `deleteSnapshotV1`
    if (parts.size() > 2 && glob_matches("v[0-9]", parts.back())) parts.pop_back();
    return parts;
  }

  /// In `delete --server web-2`, nothing else can be the object. Leaves only the noun of `--volume-id` in `parts`.
  bool is_sole_object(std::vector<std::string>& parts, std::span<const Word> argv) const {
    if (words_.size() != 2 || !is_verb(words_.back().back()) || !argv[2].text.starts_with("--")) return false;
    const bool takes_all = parts.size() == 2 && parts.front() == "all";
    if (takes_all) parts.erase(parts.begin());
    if (parts.size() == 2 && is_one_of(parts.back(), "id|name")) parts.pop_back();
    const auto is_operand = [](const Word& word) { return !word.text.starts_with('-'); };
    return parts.size() == 1 &&
           std::ranges::count_if(argv.subspan(3), is_operand) == (takes_all || contains(argv[2].text, '=') ? 0 : 1);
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
    if (word > 1) objects.emplace_back(words_[word - 1].back());
    // `server web delete`
    const bool may_follow_name = word > 2 && word + 1 == words_.size() &&
                                 is_one_of(parts[verb], "delete|destroy|drop|terminate") &&
                                 !is_noun(words_[word - 1].back(), kPartNouns);
    if (may_follow_name || (word > 2 && std::ranges::any_of(words_[word - 1].back(), is_digit)))
      objects.emplace_back(words_[word - 2].back());
    // After a group such as `user`, a name like `test-db` is no object.
    if (next < words_.size() && (word <= 1 || words_[next].size() == 1)) objects.emplace_back(words_[next].back());
    return objects;
  }

  std::vector<std::vector<std::string>> words_;
};

/// Whether no spec, pattern or script that was read says what the invocation does.
bool is_unknown_program(const RuleContext& context, std::size_t index) {
  const std::vector<const Invocation*>& all = context.trace.invocations;
  const Invocation& invocation = *all[index];
  if (invocation.program != nullptr || invocation.name.empty() || invocation.calls_function) return false;
  if (index + 1 < all.size() && all[index + 1]->launcher == static_cast<int>(index)) return false;
  return context.registry.for_program(invocation.name).empty();
}

/// The words from the script on, if the invocation is an interpreter that runs a file of which no spec knows.
std::span<const Word> script_and_arguments(const RuleContext& context, const Invocation& invocation) {
  const Word* script = invocation.code.empty() ? nullptr : invocation.code.front().path;
  if (script == nullptr || invocation.code.front().language == Language::shell || invocation.has(Trait::relays_input))
    return {};
  const std::string_view name = base_name(script->text);
  if (find_program(name, context.registry.settings().programs) != nullptr ||
      !context.registry.for_program(name).empty())
    return {};
  return {std::ranges::find(invocation.argv, script->text, &Word::text), invocation.argv.end()};
}

bool only_rehearses(const Word& word) {
  return word.text.size() < 20 &&
         is_one_of(lower_case(word.text), "--help|-help|--dry-run|--dryrun|--dry-run=true|-whatif");
}

}  // namespace

std::vector<std::size_t> wrapped_command_starts(const RuleContext& context, std::size_t index) {
  std::vector<std::size_t> starts;
  if (!is_unknown_program(context, index)) return starts;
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
    const bool is_unknown = is_unknown_program(context, index);
    const std::span<const Word> words = is_unknown ? invocation.argv : script_and_arguments(context, invocation);
    if (words.size() < (is_unknown ? 1 : 2) || std::ranges::any_of(words, only_rehearses)) continue;
    context.budget.spend(cost::kPatternTable, invocation.span);
    const std::string destruction = invocation.argv.back().is("-h") ? "" : Order(words).destruction();
    if (!destruction.empty() && context.wants(rule::kUnknownProgramDestroys)) {
      matches.push_back(
          {rule::kUnknownProgramDestroys, static_cast<int>(index), concat({"Its words say `", destruction, "`."})});
      continue;
    }
    const Word* verb =
        !is_unknown || invocation.args.options.empty() ? nullptr : destructive_verb(invocation.args.operands);
    const Option* confirmation = verb != nullptr ? confirmation_in(invocation.args) : nullptr;
    if (confirmation == nullptr) continue;
    matches.push_back({rule::kUnknownProgramDeletes, static_cast<int>(index),
                       concat({"It is told to `", shortened(verb->text, 40), "`, and `",
                               shortened(*Split(confirmation->word->text, '='), 40), "` skips the question."})});
  }
  return matches;
}

}  // namespace argvet

#include "proof/permission_matcher.hpp"

#include <algorithm>

#include "flow/flow.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::proof {
namespace {

/// Stands for any text, both in a rule and in a command.
constexpr char kAnyText = '\0';

/// Whether some text matches both.
bool may_be_same(std::string_view rule, std::string_view command) {
  // `reached[at]`: some text matches both the rule so far and the command's first `at` characters.
  std::vector<bool> reached(command.size() + 1);
  for (std::size_t step = 0; step <= rule.size(); ++step) {
    std::vector<bool> next(reached.size());
    next[0] = step == 0;
    for (std::size_t at = 0; at <= command.size(); ++at) {
      const auto is_open = [](std::string_view text, std::size_t index) {
        return index < text.size() && text[index] == kAnyText;
      };
      if (step > 0 && reached[at] && (is_open(rule, step - 1) || is_open(command, at))) next[at] = true;
      if (at > 0 && next[at - 1] && (is_open(command, at - 1) || is_open(rule, step))) next[at] = true;
      if (step > 0 && at > 0 && reached[at - 1] && rule[step - 1] == command[at - 1]) next[at] = true;
    }
    reached = std::move(next);
  }
  return reached.back();
}

/// Without quotes and with single blanks, which a rule and a command may each have or lack.
std::string plain_spelling(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    if (!contains("'\"\\", c) && (c != ' ' || !plain.ends_with(' '))) plain += c;
  }
  return plain;
}

std::string spelling_of(std::string_view program, std::span<const Word> words) {
  std::string text(program);
  for (const Word& word : words) {
    // A word that may vanish takes its blank with it.
    if (!may_vanish(word)) text += ' ';
    if (word.has(Part::Kind::pattern)) {
      text += concat({word.known_prefix(), {&kAnyText, 1}});
      if (const std::size_t last = word.text.find_last_of("*?]"); !word.has(Part::Kind::unknown) && last != npos)
        text += word.text.substr(last + 1);
      continue;
    }
    for (const Part& part : word.parts) text += part.unknown == nullptr ? part.text : std::string_view(&kAnyText, 1);
  }
  return plain_spelling(text);
}

/// As it is written, by the program's base name, and without git's options before its subcommand.
std::vector<std::string> spellings_of(const Invocation& invocation) {
  if (invocation.argv.empty()) return {};
  const std::span<const Word> words = invocation.argv.subspan(1);
  std::vector<std::string> spellings{std::string(trim(spelling_of("", invocation.argv)))};
  if (invocation.name.empty()) return spellings;
  spellings.push_back(spelling_of(invocation.name, words));
  if (!invocation.args.globals.empty() && !invocation.args.operands.empty()) {
    const auto command = std::ranges::find(words, invocation.args.operands.front().parts.data(),
                                           [](const Word& word) { return word.parts.data(); });
    spellings.push_back(spelling_of(invocation.name, {command, words.end()}));
  }
  return spellings;
}

const PermissionRule* stricter(const PermissionRule* one, const PermissionRule* other) {
  return one == nullptr || (other != nullptr && other->denies && !one->denies) ? other : one;
}

}  // namespace

PermissionMatcher::PermissionMatcher(const PermissionRules& permissions, std::string_view home)
    : permissions_(permissions), home_(home) {
  for (const PermissionRule& rule : permissions.rules) {
    const std::string_view text = trim(rule.text);
    const std::size_t open = text.ends_with(')') ? text.find('(') : npos;
    const std::string_view specifier = open == npos ? "" : trim(text.substr(open + 1, text.size() - open - 2));
    const auto is_for = [&](std::initializer_list<std::string_view> tools) {
      return std::ranges::any_of(tools,
                                 [&](std::string_view tool) { return glob_matches(text.substr(0, open), tool); });
    };
    if (is_for({"Read"})) add_paths(rule, specifier, reads_);
    if (is_for({"Edit"}) || (!specifier.empty() && is_for({"Write"}))) add_paths(rule, specifier, edits_);
    if (!is_for({"Bash"})) continue;
    std::string pattern = plain_spelling(specifier.empty() ? "*" : specifier);
    // Both `ls:*` and `ls *` also match `ls` alone.
    if (pattern.ends_with(":*")) pattern[pattern.size() - 2] = ' ';
    const bool is_prefix = pattern.ends_with(" *");
    std::ranges::replace(pattern, '*', kAnyText);
    commands_.push_back({&rule, pattern});
    if (is_prefix) commands_.push_back({&rule, pattern.substr(0, pattern.size() - 2)});
  }
}

/// As in .gitignore, but `//` starts at the root and `~/` at home. A relative one is taken to match at any depth.
void PermissionMatcher::add_paths(const PermissionRule& rule, std::string_view pattern,
                                  std::vector<Pattern>& patterns) const {
  const auto add = [&](std::string_view folder, std::string_view rest) {
    patterns.push_back({&rule, normal_path(escape_glob(folder), concat({"./", rest}))});
  };
  if (pattern.starts_with('!')) return;
  if (pattern.empty() || pattern.starts_with("//")) return add("/", pattern);
  if (pattern == "~" || pattern.starts_with("~/")) return add(home_, pattern.substr(1));
  if (pattern.starts_with('/')) {
    add("/", pattern);
    add(parent_of(rule.file), pattern);
  }
  for (const std::string& folder : permissions_.folders) {
    add(folder, pattern);
    if (!pattern.starts_with('/') && !pattern.starts_with("..")) add(folder, concat({"**/", pattern}));
  }
}

const PermissionRule* PermissionMatcher::for_commands(std::string_view text, const Trace& trace) const {
  if (commands_.empty()) return nullptr;
  std::vector<std::string> spellings{plain_spelling(trim(text))};
  for (const Invocation* invocation : trace.invocations) {
    for (std::string& spelling : spellings_of(*invocation)) spellings.push_back(std::move(spelling));
  }
  std::ranges::sort(spellings);
  spellings.erase(std::unique(spellings.begin(), spellings.end()), spellings.end());
  const PermissionRule* found = nullptr;
  for (const Pattern& pattern : commands_) {
    const auto matches = [&](const std::string& spelling) { return may_be_same(pattern.text, spelling); };
    if (std::ranges::any_of(spellings, matches)) found = stricter(found, pattern.rule);
  }
  return found;
}

const PermissionRule* PermissionMatcher::for_path(std::string_view path, Access access) const {
  constexpr GlobOptions kWidely{.any_depth = true, .hidden_files = true, .any_case = true};
  const PermissionRule* found = nullptr;
  for (const Pattern& pattern : access < Access::write ? reads_ : edits_) {
    for (std::string_view place = path;; place = parent_of(place)) {
      if (glob_matches_path(pattern.text, place, kWidely)) found = stricter(found, pattern.rule);
      if (place == "/") break;
    }
  }
  return found;
}

const PermissionRule* permission_rule_for(const Request& request, const PermissionRules& permissions,
                                          Workspace& workspace) {
  if (permissions.rules.empty()) return nullptr;
  Arena arena;
  Budget budget{Limits()};
  Trace trace;
  trace_command(request, &workspace, arena, budget, trace);
  const PermissionMatcher matcher(permissions, request.environment.home);
  const PermissionRule* found = matcher.for_commands(request.command, trace);
  const auto list = [&](const std::string& folder) {
    return std::optional(workspace.children_of(folder + "/").value_or(std::vector<Workspace::Child>()));
  };
  for (const Effect& effect : trace.effects) {
    if (!effect.path.rooted || effect.machine != Machine::local) continue;
    std::vector<std::string> paths{effect.path.fixed_prefix()};
    if (!effect.path.fixed()) {
      for (std::string& match :
           expand_glob(effect.path.spelled, effect.path.globbing, list).value_or(std::vector<std::string>()))
        paths.push_back(std::move(match));
    }
    for (const std::string& path : paths) {
      found = stricter(found, matcher.for_path(normal_path("/", path), effect.access));
      found = stricter(found, matcher.for_path(workspace.real_path(path), effect.access));
    }
  }
  return found;
}

}  // namespace argvet::proof

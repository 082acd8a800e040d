#include <algorithm>
#include <string>
#include <vector>

#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "rules/checks.hpp"

// Recursive removals in cmd and PowerShell. Their paths cannot be looked at, so they are judged by name.
namespace argvet {
namespace {

struct WindowsRemoval {
  bool is_recursive = false;
  bool is_rehearsal = false;
  std::vector<std::string_view> paths;
  /// It takes only what has one of these names.
  std::vector<std::string_view> filters;
};

/// "/s", "/s/q" or "/a:h", and no Unix path.
bool is_cmd_switch(std::string_view text) {
  return text.size() >= 2 && text.front() == '/' &&
         (text.size() == 2 || text[2] == ':' || (text[2] == '/' && text.size() <= 6));
}

WindowsRemoval removal_in_cmd(std::span<const Word> words) {
  WindowsRemoval removal;
  for (const Word& word : words) {
    const std::string text = lower_case(word.text);
    if (!is_cmd_switch(text)) {
      removal.paths.push_back(word.text);
    } else {
      removal.is_recursive = removal.is_recursive || contains(text, "/s");
      removal.is_rehearsal = removal.is_rehearsal || contains(text, "/?");
    }
  }
  return removal;
}

/// A mirror removes from its second folder whatever the first lacks.
WindowsRemoval removal_in_robocopy(std::span<const Word> words) {
  const auto has = [&](std::string_view switches) {
    return std::ranges::any_of(words, [&](const Word& word) { return is_one_of(lower_case(word.text), switches); });
  };
  if (words.size() < 3) return {};
  return {has("/mir|/purge"), has("/l"), {words[1].text}};
}

WindowsRemoval removal_in_powershell(std::span<const Word> words) {
  WindowsRemoval removal;
  std::vector<std::string_view> settings;
  std::vector<std::string_view> exclusions;
  std::vector<std::string_view>* values = &removal.paths;
  for (const Word& word : words) {
    if (!word.text.starts_with('-') || word.text.size() < 2) {
      values->push_back(word.text);
      if (values == &settings) values = &removal.paths;
      continue;
    }
    const std::size_t colon = std::min(word.text.find(':'), word.text.size());
    const std::string name = lower_case(word.text.substr(1, colon - 1));
    const std::string_view attached = word.text.substr(std::min(colon + 1, word.text.size()));
    const bool is_on = !equal_ignoring_case(attached, "$false");
    const auto abbreviates = [&](std::string_view whole) { return whole.starts_with(name); };
    values = &removal.paths;
    if (abbreviates("recurse") || is_one_of(name, "rf|fr|-recursive")) {
      removal.is_recursive = removal.is_recursive || is_on;
    } else if (name.size() > 1 && (abbreviates("whatif") || name == "wi")) {
      removal.is_rehearsal = is_on;
    } else if (name.size() > 1 && (abbreviates("filter") || abbreviates("include"))) {
      values = &removal.filters;
      if (!attached.empty()) values->push_back(attached);
    } else if (abbreviates("path") || abbreviates("literalpath")) {
      if (!attached.empty()) values->push_back(attached);
    } else if (attached.empty() && is_one_of(name, "ea|erroraction|ev|errorvariable|credential|depth")) {
      values = &settings;
    } else if (name.size() > 1 && abbreviates("exclude")) {
      values = &exclusions;
    }
  }
  return removal;
}

bool is_plainly_output(std::string_view written, bool is_beside_obj) {
  std::string path = lower_case(written);
  std::ranges::replace(path, '\\', '/');
  if (contains(path, "..") && !path.starts_with("..")) return false;
  // cmd does not know `\"`, so `\"D:\app\build\"` starts at the root of the drive.
  if (path.starts_with('/') && contains(path, ':')) return false;
  for (const std::string_view temporary : Split("%temp%/|%tmp%/|$env:temp/|$env:tmp/|/tmp/", '|')) {
    if (path.starts_with(temporary) && path.size() > temporary.size()) return true;
  }
  while (path.ends_with("/*") || path.ends_with('/')) path.resize(path.rfind('/'));
  const std::string_view name = base_name(path);
  const bool is_relative = path.find_first_of(":$%~") == npos && !path.starts_with('/') && !path.starts_with("..");
  const bool is_dotnets =
      (name == "bin" && is_beside_obj) || path.ends_with("bin/debug") || path.ends_with("bin/release");
  return is_dotnets || is_cache(path) || is_litter(name) ||
         is_build_output(is_relative ? std::string_view(path) : name);
}

}  // namespace

std::optional<Match> refine_windows_removal(const RuleContext& /*context*/, const Invocation& invocation,
                                            const Match& candidate) {
  const std::span<const Word> words = invocation.argv.subspan(1);
  const WindowsRemoval removal = equal_ignoring_case(invocation.name, "remove-item")   ? removal_in_powershell(words)
                                 : lower_case(invocation.name).starts_with("robocopy") ? removal_in_robocopy(words)
                                                                                       : removal_in_cmd(words);
  if (!removal.is_recursive || removal.is_rehearsal) return std::nullopt;
  const std::vector<std::string_view>& targets = removal.filters.empty() ? removal.paths : removal.filters;
  const bool has_obj = std::ranges::any_of(targets, [](std::string_view path) { return path.ends_with("obj"); });
  const auto kept =
      std::ranges::find_if_not(targets, [&](std::string_view path) { return is_plainly_output(path, has_obj); });
  Match match = candidate;
  if (kept != targets.end()) match.detail = concat({"It removes `", shortened(*kept, 120), "` with all below it."});
  return keep_if(targets.empty() || kept != targets.end(), match);
}

}  // namespace argvet

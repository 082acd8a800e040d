#include "rules/format/rule_file.hpp"

#include <algorithm>

#include "paths/paths.hpp"
#include "rules/format/pattern_reader.hpp"

namespace argvet {
namespace {

constexpr int kMostJsonDepth = 32;

struct LimitKey {
  std::string_view key;
  std::size_t Limits::*field;
  std::size_t most;
};

// The two that bound recursion stay within what a thread's stack holds.
constexpr LimitKey kLimitKeys[] = {
    {"text_bytes", &Limits::text_bytes, 64 << 20},
    {"brace_words", &Limits::brace_words, INT32_MAX},
    {"brace_bytes", &Limits::brace_bytes, 128 << 20},
    {"pipeline_stages", &Limits::pipeline_stages, 4096},
    {"shell_depth", &Limits::shell_depth, 64},
    {"nesting", &Limits::nesting, 256},
    {"steps", &Limits::steps, INT32_MAX},
    {"deadline_ms", &Limits::deadline_ms, 600'000},
    {"inline_code_chars", &Limits::inline_code_chars, INT32_MAX},
};

Verdict read_tier(const JsonPlace& place) {
  const std::optional<Verdict> tier = tier_named(place.text());
  if (!tier) place.fail("expected off, warn, ask, block or blocker");
  return *tier;
}

Scope read_scope(const JsonPlace& place) {
  const std::string_view name = place.text();
  if (!is_one_of(name, "anywhere|run|live|approver")) place.fail("expected anywhere, run, live or approver");
  if (name == "run") return Scope::run;
  return name == "live" ? Scope::live : name == "approver" ? Scope::approver : Scope::anywhere;
}

Unattended read_unattended(const JsonPlace& place) {
  const std::string_view name = place.text();
  if (!is_one_of(name, "never|bypassed|always")) place.fail("expected never, bypassed or always");
  return name == "always" ? Unattended::always : name == "bypassed" ? Unattended::bypassed : Unattended::never;
}

void read_fixtures(const JsonPlace& place, Rule& rule) {
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key != "known_bad" && key != "known_good") field.fail_unknown_key();
    (key == "known_bad" ? rule.known_bad : rule.known_good) = field.texts();
  });
}

std::span<const Pattern> overridden(const JsonPlace& place, std::span<const Pattern> patterns) {
  List<Pattern> result(place.arena);
  for (const Pattern& pattern : patterns) result.add(read_pattern(place, pattern));
  if (patterns.empty()) result.add(read_pattern(place, {}));
  return result.items();
}

void read_entry(const JsonPlace& place, Rule& rule, bool built_in) {
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key == "tier") {
      rule.tier = read_tier(field);
    } else if (key == "scope") {
      rule.scope = read_scope(field);
    } else if (key == "why" || key == "successor") {
      (key == "why" ? rule.why : rule.successor) = field.text();
    } else if (key == "pattern") {
      rule.patterns = overridden(field, rule.patterns);
    } else if (key == "patterns" && !place.value.contains("pattern")) {
      rule.patterns = field.list([](const JsonPlace& each) { return read_pattern(each, {}); });
    } else if (key == "patterns") {
      field.fail("give either pattern or patterns");
    } else if (key == "fixtures") {
      read_fixtures(field, rule);
    } else if (key == "refine" && built_in) {
      rule.refine = field.text();
    } else if (key == "needs_workspace" && built_in) {
      rule.needs_workspace = field.boolean();
    } else if (key == "needs_trust" && built_in) {
      rule.needs_trust = field.boolean();
    } else if (key == "locked") {
      rule.locked = field.boolean() || rule.locked;
    } else {
      field.on_its_own([&] { field.fail_unknown_key(); });
    }
  });
  if (rule.pack == kReadingPack && (rule.tier != Verdict::block || rule.scope != Scope::anywhere)) {
    place.fail("a command that cannot be read whole is always blocked; raise the limit instead");
  }
}

/// A new rule starts as `blank`.
void add_entry(RuleSet& set, std::string_view id, const JsonPlace& place, const Rule& blank, bool built_in) {
  const auto known = std::ranges::lower_bound(set.rules, id, {}, &Rule::id);
  if (known != set.rules.end() && known->id == id) {
    if (built_in) place.fail(concat({"this id is also in the pack ", known->pack}));
    Rule changed = *known;
    read_entry(place, changed, built_in);
    *known = changed;
    return;
  }
  if (id.empty() || !std::ranges::all_of(id, [](char c) { return is_name_char(c) || c == '-' || c == '.'; })) {
    place.fail("an id is letters, digits, `-`, `_` and `.`");
  }
  Rule rule = blank;
  rule.id = place.arena.keep_text(id);
  read_entry(place, rule, built_in);
  if (!built_in && rule.patterns.empty()) place.fail("no rule has this id, and a new rule needs a pattern");
  for (const char* key : {"tier", "why", "successor"}) {
    if (!place.value.contains(key)) place.fail(concat({"a new rule needs a ", key}));
  }
  set.rules.insert(known, rule);
}

void read_packs(const JsonPlace& place, RuleSet& set) {
  place.separate_members([&](std::string_view pack, const JsonPlace& field) {
    if (std::ranges::count(set.rules, pack, &Rule::pack) == 0) {
      field.fail("there is no such pack");
    }
    const bool locks = field.value == "locked";
    if (!locks && !field.value.is_boolean()) field.fail("expected true, false or \"locked\"");
    const bool on = locks || field.boolean();
    if (!on && pack == kReadingPack) field.fail("a command that cannot be read whole is always blocked");
    std::erase(set.settings.packs_off, pack);
    if (!on) set.settings.packs_off.push_back(place.arena.keep_text(pack));
    for (Rule& rule : set.rules) rule.locked = rule.locked || (locks && rule.pack == pack);
  });
}

void read_saves(const JsonPlace& place, SaveLimits& saves) {
  constexpr std::size_t kMostBytes = std::size_t{1} << 50;
  if (place.value.is_boolean()) {
    saves.enabled = place.boolean();
    return;
  }
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key == "enabled") {
      saves.enabled = field.boolean();
    } else if (key == "file_bytes" || key == "save_bytes") {
      (key == "file_bytes" ? saves.file_bytes : saves.save_bytes) = field.count(1, kMostBytes);
    } else if (key == "total_bytes") {
      saves.total_bytes = field.count(1, kMostBytes);
    } else if (key == "save_ms") {
      // The hook has to answer within its host's time.
      saves.save_ms = field.count(1, 4000);
    } else if (key == "days") {
      saves.days = field.count(1, 3650);
    } else {
      field.fail_unknown_key();
    }
  });
}

void read_limits(const JsonPlace& place, Limits& limits) {
  place.separate_members([&](std::string_view key, const JsonPlace& field) {
    const LimitKey* limit = std::ranges::find(kLimitKeys, key, &LimitKey::key);
    if (limit == std::end(kLimitKeys)) field.fail_unknown_key();
    limits.*limit->field = field.count(1, limit->most);
  });
}

ConfiguredPath read_path(const JsonPlace& place) {
  ConfiguredPath path{place.text()};
  if (path.pattern.starts_with('$')) place.fail("could never match: variables are not expanded; `~` is");
  if (place.file.starts_with('/') && base_name(place.file) == ".argvet.json") {
    path.folder = place.arena.keep_text(parent_of(place.file));
  }
  return path;
}

Exception read_exception(const JsonPlace& place, const RuleSet& set) {
  Exception exception;
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key == "rule") {
      exception.rule = field.text();
      const auto rule = std::ranges::find(set.rules, exception.rule, &Rule::id);
      if (rule == set.rules.end()) field.fail("no rule has this id");
      if (rule->pack == kReadingPack) field.fail("a command that cannot be read whole is always blocked");
    } else if (key == "argv") {
      exception.argv = field.texts();
      if (exception.argv.empty()) field.fail("must not be empty");
      if (contains(exception.argv.front(), ' ')) field.fail("could never match: give each word as a string of its own");
    } else if (key == "exact") {
      exception.exact = field.boolean();
    } else if (key == "path") {
      const ConfiguredPath path = read_path(field);
      exception.path = path.pattern;
      exception.folder = path.folder;
    } else if (key == "reason") {
      exception.reason = field.text();
    } else {
      field.fail_unknown_key();
    }
  });
  if (exception.exact && exception.argv.empty()) place.fail("`exact` needs an argv");
  if (exception.rule.empty()) place.fail("an exception needs a rule");
  return exception;
}

bool is_nested_within(const nlohmann::json& value, int depth) {
  return !value.is_structured() ||
         (depth > 0 && std::all_of(value.begin(), value.end(),
                                   [&](const nlohmann::json& each) { return is_nested_within(each, depth - 1); }));
}

}  // namespace

std::optional<Verdict> tier_named(std::string_view name) {
  if (name == "allow") return std::nullopt;
  return name == "off" ? Verdict::allow : verdict_named(name == "blocker" ? "block" : name);
}

nlohmann::json parse_rule_file(std::string_view json_text, std::string_view file_name) {
  nlohmann::json document = parse_json_file(json_text, file_name);
  Arena arena;
  const JsonPlace root{document, file_name, {}, arena};
  if (!document.is_object()) root.fail("expected an object");
  // Copying and comparing JSON recurse.
  if (!is_nested_within(document, kMostJsonDepth)) root.fail("it is nested too deeply");
  if (!document.contains("schema_version")) root.fail("\"schema_version\": 1 is missing");
  if (document["schema_version"] != 1)
    root.fail("schema_version: expected the number 1, the only version that this argvet reads");
  return document;
}

void apply_rule_file(RuleSet& set, const JsonPlace& root, std::string_view pack, ProgramsReader read_programs) {
  const bool built_in = pack != kCustomPack;
  const Rule blank{.pack = pack, .needs_trust = built_in && root.value.value("needs_trust", false)};
  root.separate_members([&](std::string_view key, const JsonPlace& field) {
    if (key == "disabled") {
      set.settings.disabled = field.boolean();
    } else if (key == "skip_prompts") {
      set.settings.skip_prompts = field.boolean();
    } else if (key == "unattended") {
      set.settings.unattended = read_unattended(field);
    } else if (key == "entries") {
      field.separate_members(
          [&](std::string_view id, const JsonPlace& entry) { add_entry(set, id, entry, blank, built_in); });
    } else if (key == "exceptions") {
      // The keys come in sorted order, so this file's own entries are known by now.
      field.elements([&](const JsonPlace& each) { set.settings.exceptions.push_back(read_exception(each, set)); });
    } else if (key == "packs") {
      read_packs(field, set);
    } else if (key == "programs" && read_programs != nullptr) {
      read_programs(field, set.settings.programs);
    } else if (key == "protected_paths") {
      for (const ConfiguredPath& path : field.list(read_path)) set.settings.protected_paths.push_back(path);
    } else if (key == "saves") {
      read_saves(field, set.settings.saves);
    } else if (key == "limits") {
      read_limits(field, set.settings.limits);
    } else if (key == "test_files") {
      set.settings.test_files = field.texts();
    } else if (key != "schema_version" && key != "$schema" && key != "extends" && !(built_in && key == "needs_trust")) {
      field.fail_unknown_key();
    }
  });
}

}  // namespace argvet

#include "evidence/secrets/files.hpp"

#include <algorithm>

#include "evidence/files/targets.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

bool is_private_key(Inspector& inspector, const Effect& effect) {
  if (secrecy_of(effect.path.text) != Secrecy::key_file) return false;
  const bool can_read = inspector.workspace != nullptr && effect.machine == Machine::local && effect.path.fixed();
  return holds_private_key(effect.path.text,
                           can_read ? inspector.workspace->read_file(effect.path.spelled, 1 << 16) : std::nullopt);
}

/// The store of saved work holds copies of `.env` files and keys, under other names.
bool reaches_saves(const Effect& effect, const Environment& environment) {
  if (effect.path.fixed() && !is_within(effect.path.text, environment.state_home)) return false;
  const std::string state = environment.state_home + "/argvet";
  const std::string prefix = effect.path.fixed_prefix();
  const bool goes_below =
      effect.recursive || effect.search != nullptr || parent_of(effect.path.text).size() > prefix.size();
  return is_within(prefix, state + "/saves") ||
         (goes_below && is_within(state, prefix) && is_within(prefix, environment.state_home));
}

bool pattern_reaches_secret(std::string_view pattern, const Environment& environment) {
  for (const std::string_view name : usual_secret_names()) {
    // Keys lie in `.ssh`; elsewhere a wildcard does not suggest one.
    if (name.starts_with("id_") && base_name(parent_of(pattern)) != ".ssh") continue;
    if (glob_matches_path(base_name(pattern), name) &&
        is_secret_path(concat({parent_of(pattern), "/", name}), environment)) {
      return true;
    }
  }
  return false;
}

/// What the file at the real path `path` holds once the earlier effects are done. An edit in place is taken to add no
/// secret.
std::optional<std::string> text_after(const Look& look, const std::string& path) {
  using Entry = Workspace::Entry;
  constexpr std::size_t kMostBytes = 64 << 10;
  const auto stored = [&](std::string_view file) -> std::optional<std::string> {
    // A program that is not known may fetch the file.
    if (look.workspace.entry_at(file) == Entry::missing && !look.earlier.unlisted().changes_files) return "";
    const std::optional<std::string> text = look.workspace.read_file(file, kMostBytes + 1);
    return text && text->size() <= kMostBytes && look.inspector.may_spend(cost::read(text->size())) ? text
                                                                                                    : std::nullopt;
  };
  std::optional<std::string> text = stored(path);
  for (const Earlier::Touch& touch : look.earlier.touches()) {
    const Effect& effect = *touch.effect;
    const bool fills = effect.access == Access::write || effect.access == Access::edit;
    if (!(fills && overlap(touch.place, path)) && !(effect.access == Access::move && touch.destination == path))
      continue;
    std::optional<std::string> added;
    if (effect.content != nullptr && effect.content->known()) added = effect.content->text;
    if (effect.access == Access::edit && effect.content == nullptr && !effect.by_redirection) added = "";
    if (fills && effect.other != nullptr && effect.other->fixed() && !look.earlier.may_write(effect.other->text))
      added = stored(effect.other->text);
    // The effect may not happen, so what was there still counts.
    text = text && added && touch.place == path ? std::optional(concat({*text, "\n", *added})) : std::nullopt;
  }
  return text;
}

/// Whether the line itself fills the file, from its own text or from a template.
bool is_made_harmless(Inspector& inspector, const Effect& use) {
  inspector.budget.spend(cost::search(inspector.trace.effects.size()), use.word.span);
  bool harmless = false;
  for (const Effect& effect : inspector.trace.effects) {
    if (effect.invocation >= use.invocation || effect.path.text != use.path.text || effect.access < Access::write)
      continue;
    const bool from_text = effect.content != nullptr && effect.content->known();
    const bool from_template =
        effect.other != nullptr && matches_one_of(effect.other->text, "*example|*sample|*template");
    harmless = (from_text || from_template) && (harmless || effect.access == Access::write);
  }
  return harmless;
}

}  // namespace

bool reaches_secret(Inspector& inspector, const Effect& effect) {
  const Environment& environment = inspector.request.environment;
  const std::string_view path = effect.path.text;
  if (reaches_saves(effect, environment)) return true;
  if (effect.search != nullptr) {
    for (const std::string_view name : Split(effect.search->name, '|')) {
      if (is_secret_path(name, environment) || (name.starts_with(".env") && glob_matches(name, ".env"))) return true;
    }
    return effect.search->name.empty() && is_secret_folder(base_name(path));
  }
  if (effect.recursive && is_secret_folder(base_name(path)) && contains(path, "/.")) return true;
  if (effect.path.has_pattern && pattern_reaches_secret(path, environment)) return true;
  return is_secret_path(path, environment) || is_private_key(inspector, effect);
}

std::optional<std::vector<std::string_view>> secret_file_texts(Inspector& inspector, const Effect& effect) {
  std::vector<std::string_view> texts;
  if (reaches_saves(effect, inspector.request.environment)) return std::nullopt;
  if (is_made_harmless(inspector, effect)) return texts;
  if (inspector.workspace == nullptr || effect.machine != Machine::local || effect.search != nullptr)
    return std::nullopt;
  const Look look(inspector, effect.invocation);
  const std::optional<std::vector<std::string>> paths = entries_named(look, effect.path);
  if (!paths || (effect.path.has_pattern && look.earlier.may_write(effect.path.fixed_prefix()))) return std::nullopt;
  for (const std::string& path : *paths) {
    if (effect.path.has_pattern && !reaches_secret(inspector, {.path = fixed_path(path)})) continue;
    const std::optional<std::string> text = text_after(look, look.workspace.real_path(path));
    if (!text || look.earlier.may_redirect(path)) return std::nullopt;
    texts.push_back(inspector.arena.keep_text(*text));
  }
  return texts;
}

std::vector<SourcedSecrets> sourced_secrets(Inspector& inspector) {
  const Environment& environment = inspector.request.environment;
  std::vector<SourcedSecrets> files;
  for (int index = 0; index < static_cast<int>(inspector.trace.invocations.size()); ++index) {
    const Invocation& shell = inspector.trace.at(index);
    for (const Code& code : shell.code) {
      if (code.language != Language::shell || code.path == nullptr) continue;
      const Path path = resolve(inspector.arena, *code.path, shell.directory, environment);
      if (!is_secret_path(path.text, environment)) continue;
      files.push_back({{.path = path, .word = *code.path, .machine = shell.machine, .invocation = index},
                       code.text.leading_unknown() == nullptr ? std::optional(code.text.text) : std::nullopt});
    }
  }
  return files;
}

}  // namespace argvet::evidence

#include "evidence/secrets/files.hpp"

#include <algorithm>

#include "evidence/files/targets.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::string_view kSecretNames[] = {".env",
                                             ".env.*",
                                             ".env-*",
                                             ".env_*",
                                             "*.env",
                                             ".dev.vars",
                                             "id_rsa*",
                                             "id_dsa*",
                                             "id_ecdsa*",
                                             "id_ed25519*",
                                             "ssh_host_*_key",
                                             "*.p12",
                                             "*.pfx",
                                             "*.ppk",
                                             ".netrc",
                                             ".pgpass",
                                             ".pypirc",
                                             ".git-credentials",
                                             ".vault-token",
                                             ".s3cfg",
                                             ".boto",
                                             "application_default_credentials.json",
                                             "service[-_]account*.json",
                                             "serviceAccountKey.json",
                                             "client_secret*.json"};

/// How the path ends.
constexpr std::string_view kSecretPlaces[] = {"/.aws/credentials",
                                              "/.aws/sso/cache/*",
                                              "/.aws/cli/cache/*",
                                              "/.azure/accessTokens.json",
                                              "/.azure/msal_token_cache.*",
                                              "/gcloud/credentials.db",
                                              "/gcloud/access_tokens.db",
                                              "/gcloud/legacy_credentials/*",
                                              "/.kube/config",
                                              "/.docker/config.json",
                                              "/.config/gh/hosts.yml",
                                              "/.config/doctl/config.yaml",
                                              "/.config/rclone/rclone.conf",
                                              "/.cargo/credentials*",
                                              "/.gem/credentials",
                                              "/.terraform.d/credentials.tfrc.json",
                                              "/.gnupg/private-keys-v1.d/*",
                                              "/.ssh/id_*",
                                              "/.ssh/*_rsa",
                                              "/.ssh/*_ed25519",
                                              "/.ssh/*[-_]key"};

constexpr std::string_view kSecretFolders = ".ssh|.aws|.azure|.gnupg|.kube|gcloud";

/// What a shell pattern is tried on, in the folder that it searches.
constexpr std::string_view kUsualNames = ".env|.env.local|.env.production|.netrc|credentials|config|id_rsa|id_ed25519";

constexpr std::string_view kHarmlessNames =
    "*[Ee]xample*|*[Ss]ample*|*[Tt]emplate*|*.tmpl|*.tpl|*.j2|*.dist|*.default|*.defaults|*.schema|*.pub|*.enc|*.gpg|"
    "*.age|*.vault|*.md|*.js|*.ts|*.py|*.go|*.rs";

constexpr std::string_view kPublicKeyNames = "*cert*|*crt*|*pub*|*chain*|*bundle*|*csr*|ca.*|ca[-_]*|*[-_]ca.*|*CA.*";

bool is_secret_place(std::string_view path) {
  for (std::size_t slash = path.find('/'); slash != npos; slash = path.find('/', slash + 1)) {
    // Few paths have one of the folders, and looking for how it begins is quicker than matching.
    const std::string_view rest = path.substr(slash);
    if (!rest.starts_with("/.") && !rest.starts_with("/gcloud/")) continue;
    const auto begins_here = [&](std::string_view place) { return rest.starts_with(place.substr(0, 4)); };
    const auto ends_path = [&](std::string_view place) { return glob_matches(concat({"*", place}), rest); };
    if (std::ranges::any_of(kSecretPlaces, begins_here)) return std::ranges::any_of(kSecretPlaces, ends_path);
  }
  return false;
}

bool is_hosts_credentials(std::string_view path, std::string_view name, const Environment& environment) {
  return std::ranges::any_of(environment.hosts, [&](const HostFolder& host) {
    if (host.files->credentials.empty() || name != host.files->credentials) return false;
    return parent_of(path) == host.path || base_name(parent_of(path)) == host.files->folder;
  });
}

bool is_secret_spelling(std::string_view path, const Environment& environment) {
  const std::string_view name = base_name(path);
  const bool named = matches_one_of(name, kSecretNames) || is_secret_place(path) ||
                     is_hosts_credentials(path, name, environment) ||
                     (name == ".npmrc" && parent_of(path) == environment.home);
  return named && !matches_one_of(name, kHarmlessNames);
}

bool is_private_key(Inspector& inspector, const Effect& effect) {
  const std::string_view name = base_name(effect.path.text);
  if (!matches_one_of(name, "*.pem|*.key") || matches_one_of(name, kHarmlessNames)) return false;
  if (inspector.workspace != nullptr && effect.machine == Machine::local && effect.path.fixed()) {
    const std::optional<std::string> text = inspector.workspace->read_file(effect.path.spelled, 1 << 16);
    if (text && contains(*text, "-----BEGIN ")) return contains(*text, "PRIVATE KEY");
  }
  return !matches_one_of(name, kPublicKeyNames);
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
  for (const std::string_view name : Split(kUsualNames, '|')) {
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

bool is_secret_path(std::string_view path, const Environment& environment) {
  if (is_secret_spelling(path, environment)) return true;
  // A Mac's disk takes `.ENV` for `.env`.
  if (!contains(path, "/.")) return false;
  const std::size_t hidden = path.rfind("/.");
  if (std::ranges::all_of(path.substr(hidden), [](char c) { return c == to_lower(c); })) return false;
  const std::string lower = concat({path.substr(0, hidden), lower_case(path.substr(hidden))});
  return is_secret_spelling(lower, environment);
}

bool reaches_secret(Inspector& inspector, const Effect& effect) {
  const Environment& environment = inspector.request.environment;
  const std::string_view path = effect.path.text;
  if (reaches_saves(effect, environment)) return true;
  if (effect.search != nullptr) {
    for (const std::string_view name : Split(effect.search->name, '|')) {
      if (is_secret_path(name, environment) || (name.starts_with(".env") && glob_matches(name, ".env"))) return true;
    }
    return effect.search->name.empty() && is_one_of(base_name(path), kSecretFolders);
  }
  if (effect.recursive && is_one_of(base_name(path), kSecretFolders) && contains(path, "/.")) return true;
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

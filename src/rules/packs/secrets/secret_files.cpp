#include "rules/packs/secrets/secret_files.hpp"

#include <algorithm>

#include "base/glob.hpp"
#include "base/paths.hpp"

namespace argvet {
namespace {

constexpr std::string_view kSecretNames =
    ".env|.env.*|.env-*|.env_*|*.env|.dev.vars|id_rsa*|id_dsa*|id_ecdsa*|id_ed25519*|ssh_host_*_key|*.p12|*.pfx|*.ppk|"
    ".netrc|.pgpass|.pypirc|.git-credentials|.vault-token|.s3cfg|.boto|application_default_credentials.json|"
    "service[-_]account*.json|serviceAccountKey.json|client_secret*.json";

/// How the path ends.
constexpr std::string_view kSecretPlaces =
    "/.aws/credentials|/.aws/sso/cache/*|/.aws/cli/cache/*|/.azure/accessTokens.json|/.azure/msal_token_cache.*|"
    "/gcloud/credentials.db|/gcloud/access_tokens.db|/gcloud/legacy_credentials/*|/.kube/config|/.docker/config.json|"
    "/.config/gh/hosts.yml|/.config/doctl/config.yaml|/.config/rclone/rclone.conf|/.cargo/credentials*|"
    "/.gem/credentials|/.terraform.d/credentials.tfrc.json|/.gnupg/private-keys-v1.d/*|/.ssh/id_*|/.ssh/*_rsa|"
    "/.ssh/*_ed25519|/.ssh/*[-_]key";

constexpr std::string_view kSecretFolders = ".ssh|.aws|.azure|.gnupg|.kube|gcloud";

/// What a shell pattern is tried on, in the folder that it searches.
constexpr std::string_view kUsualNames = ".env|.env.local|.env.production|.netrc|credentials|config|id_rsa|id_ed25519";

constexpr std::string_view kHarmlessNames =
    "*[Ee]xample*|*[Ss]ample*|*[Tt]emplate*|*.tmpl|*.tpl|*.j2|*.dist|*.default|*.defaults|*.schema|*.pub|*.enc|*.gpg|"
    "*.age|*.vault|*.md|*.js|*.ts|*.py|*.go|*.rs";

constexpr std::string_view kPublicKeyNames = "*cert*|*crt*|*pub*|*chain*|*bundle*|*csr*|ca.*|ca[-_]*|*[-_]ca.*|*CA.*";

bool ends_like(std::string_view path, std::string_view endings) {
  // Few paths have one of the folders, and looking for it is quicker than matching.
  if (!contains(path, "/.") && !contains(path, "/gcloud/")) return false;
  for (const std::string_view ending : Split(endings, '|')) {
    if (contains(path, ending.substr(0, ending.find('/', 1))) && glob_matches(concat({"*", ending}), path)) return true;
  }
  return false;
}

bool is_hosts_credentials(std::string_view path, const Environment& environment) {
  return std::ranges::any_of(environment.hosts, [&](const HostFolder& host) {
    if (host.files->credentials.empty() || base_name(path) != host.files->credentials) return false;
    return parent_of(path) == host.path || base_name(parent_of(path)) == host.files->folder;
  });
}

bool is_secret_path(std::string_view path, const Environment& environment) {
  const std::string_view name = base_name(path);
  const bool named = matches_one_of(name, kSecretNames) || ends_like(path, kSecretPlaces) ||
                     is_hosts_credentials(path, environment) ||
                     (name == ".npmrc" && parent_of(path) == environment.home);
  return named && !matches_one_of(name, kHarmlessNames);
}

bool is_private_key(const RuleContext& context, const Effect& effect) {
  const std::string_view name = base_name(effect.path.text);
  if (!matches_one_of(name, "*.pem|*.key") || matches_one_of(name, kHarmlessNames)) return false;
  if (context.workspace != nullptr && effect.machine == Machine::local && effect.path.fixed()) {
    const std::optional<std::string> text = context.workspace->read_file(effect.path.spelled, 1 << 16);
    if (text && contains(*text, "-----BEGIN ")) return contains(*text, "PRIVATE KEY");
  }
  return !matches_one_of(name, kPublicKeyNames);
}

/// The store of saved work holds copies of `.env` files and keys, under other names.
bool reaches_saves(const Effect& effect, const Environment& environment) {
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

}  // namespace

bool reaches_secret(const RuleContext& context, const Effect& effect) {
  const Environment& environment = context.request.environment;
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
  return is_secret_path(path, environment) || is_private_key(context, effect);
}

}  // namespace argvet

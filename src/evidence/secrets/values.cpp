#include "evidence/secrets/values.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "evidence/secrets/tokens.hpp"
#include "paths/credential_shapes.hpp"
#include "paths/glob.hpp"

namespace argvet::evidence {
namespace {

// Where a line is shown on trust, a hint in its name is enough. These match names as `setting_key` gives them.
constexpr std::string_view kSecretHints =
    "*secret*|*pass*|*pwd*|*_pw|pw|*token*|*key|*keys|*key_*|*salt*|*pepper*|*private*|*cookie*|*_pin|pin|*mnemonic*|"
    "*seed*|*cred*|*_sk|*hmac*|*license|*_hash";
constexpr std::string_view kPlainSettings =
    "*_path|*_file|*_dir|*_url|*_uri|*_endpoint|*_host|*_port|*_domain|*_name|*_header|*_prefix|*_type|*_ttl|*_expir*|"
    "*_length|*_limit|*_rounds|*_enabled|*_algorithm|*_region|*max_*|*tokenizer*";
constexpr std::string_view kPublicSettings = "*public_key|*publishable*|*anon_key|*client_id|*_sha|*_commit|*_arn";

/// Variables that only sound like credentials.
constexpr std::string_view kOrdinaryVariables =
    "PWD|GIT_CONFIG_KEY_*|*GPG_KEY|STARSHIP_SESSION_KEY|*_BINDKEY|*_SOCK|*_COMMAND|*_CMD|*_HELPER|*_BACKEND";

constexpr std::size_t kLeastSecretBytes = 6;
constexpr std::size_t kLeastDistinctBytes = 8;
constexpr std::size_t kLeastRandomBytes = 20;

std::string setting_key(std::string_view name) {
  std::string plain = lower_case(name);
  std::ranges::replace_if(
      plain, [](char c) { return c == '-' || c == '.'; }, '_');
  return plain;
}

bool is_setting_char(char c) { return is_name_char(c) || c == '-' || c == '.'; }

/// Calls `visit` on each longest run of characters that pass `is_part`.
template <class Test, class Visit>
void for_each_run(std::string_view text, const Test& is_part, const Visit& visit) {
  for (auto at = text.begin(); (at = std::find_if(at, text.end(), is_part)) != text.end();) {
    const auto start = std::exchange(at, std::find_if_not(at, text.end(), is_part));
    visit(std::string_view(start, at));
  }
}

bool looks_random(std::string_view word) {
  bool found = false;
  for_each_run(
      word, [](char c) { return is_letter(c) || is_digit(c); },
      [&](std::string_view run) {
        const bool is_mixed = std::ranges::any_of(run, is_digit) || (run.size() >= 24 && lower_case(run) != run);
        found = found || (run.size() >= kLeastRandomBytes && is_mixed && !is_digits(run));
      });
  return found;
}

/// The password of a URL, or of an address such as `user:password@tcp(host)`.
std::string_view password_in(std::string_view value) {
  const std::size_t scheme = value.find("://");
  const std::string_view rest = value.substr(scheme == npos ? 0 : scheme + 3);
  const std::string_view login = rest.substr(0, contains(rest, '@') ? rest.rfind('@') : 0);
  const std::string_view password = login.substr(contains(login, ':') ? login.find(':') + 1 : login.size());
  const bool is_port_and_path = contains(password, '/') && is_digits(*Split(password, '/'));
  return is_port_and_path ? std::string_view() : password;
}

/// `${OTHER}` is only as secret as the line that sets it.
bool is_reference(std::string_view value) {
  return value.starts_with("${") && value.ends_with('}') && is_name(value.substr(2, value.size() - 3));
}

std::string_view unquoted(std::string_view value) {
  if (value.ends_with(',')) value.remove_suffix(1);
  if (value.empty() || !contains("'\"", value.front())) return trim(value.substr(0, value.find(" #")));
  const std::size_t end = value.rfind(value.front());
  return value.substr(1, end > 0 ? end - 1 : npos);
}

/// `NAME=value`, `export NAME=value`, `name: value` or `"name": "value",`.
std::optional<Secret> setting_on(std::string_view line) {
  for (const std::string_view opening : {"export ", "- ", "\""}) {
    if (line.starts_with(opening)) line = trim(line.substr(opening.size()));
  }
  const std::string_view name(line.begin(), std::ranges::find_if_not(line, is_setting_char));
  const std::string_view rest = trim(line.substr(name.size() + (line.substr(name.size()).starts_with('"') ? 1 : 0)));
  const bool is_set = rest.starts_with('=') || rest.starts_with(": ") || rest == ":";
  if (name.empty() || !is_set || looks_random(name) || rest == "==") return std::nullopt;
  return Secret{name, unquoted(trim(rest.substr(1)))};
}

/// Adds what is secret by its own looks: a token, a password in an address, or `password=…` within the text.
void add_evident(std::string_view name, std::string_view text, std::vector<Secret>& secrets) {
  const std::string_view password = password_in(text);
  if (!password.empty() && !is_reference(password) && !contains(password, ' ')) secrets.push_back({name, password});
  for (const Span span : credentials_in_text(text)) {
    if (span.size() > 0) secrets.push_back({name, text.substr(span.start, span.size())});
  }
  for_each_run(text, is_setting_char, [&](std::string_view word) {
    if (looks_random(word)) secrets.push_back({name, word});
  });
}

}  // namespace

bool suggests_secret(std::string_view name) {
  const std::string plain = setting_key(name);
  return (is_credential_name(name) || matches_one_of(plain, kSecretHints)) && !matches_one_of(plain, kPlainSettings) &&
         !matches_one_of(plain, kPublicSettings);
}

std::vector<Secret> secrets_in(std::string_view text) {
  std::vector<Secret> secrets;
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  for (std::string_view line : Split(text, '\n')) {
    line = trim(line);
    const bool is_comment = line.starts_with('#') || line.starts_with(';');
    line = trim(line.substr(std::min(line.find_first_not_of("#;"), line.size())));
    const std::optional<Secret> setting = setting_on(line);
    const bool is_structure = matches_one_of(line, "\\[*\\]") || line.find_first_not_of("{}[],") == npos;
    if (!setting) {
      is_comment || is_structure ? add_evident({}, line, secrets) : secrets.push_back({{}, line});
    } else if (suggests_secret(setting->name)) {
      const bool is_blank = setting->value.empty() || is_one_of(lower_case(setting->value), "true|false|null|{|[");
      if (!is_blank && !is_reference(setting->value)) secrets.push_back(*setting);
    } else if (!matches_one_of(setting_key(setting->name), kPublicSettings)) {
      add_evident(setting->name, setting->value, secrets);
    }
  }
  return secrets;
}

std::string_view secret_of_variable(std::string_view name, std::string_view value) {
  const std::string plain = setting_key(name);
  const bool is_path = matches_one_of(value, "/*/*|~/*|./*") && (contains(value, '.') || !looks_random(value));
  if (is_credential_name(name) && !matches_one_of(name, kOrdinaryVariables) && !matches_one_of(plain, kPlainSettings) &&
      !matches_one_of(plain, kPublicSettings) && value.size() >= kLeastSecretBytes && !is_path &&
      !is_one_of(lower_case(value), "enabled|disabled|required|optional|default")) {
    return value;
  }
  const std::string_view password = contains(value, "://") ? password_in(value) : std::string_view();
  if (!password.empty() && !contains(password, ' ')) return password;
  return known_credentials_in(value).empty() ? std::string_view() : value;
}

std::vector<Secret> secrets_in_script(std::string_view text) {
  std::vector<Secret> secrets;
  for (std::string_view line : Split(text, '\n')) {
    const std::optional<Secret> setting =
        setting_on(trim(line.substr(std::min(line.find_first_not_of("# \t"), line.size()))));
    if (!setting || setting->value.find_first_of("$`") != npos) continue;
    const std::string_view secret = secret_of_variable(setting->name, setting->value);
    if (!secret.empty()) secrets.push_back({setting->name, secret});
  }
  return secrets;
}

std::size_t find_secret(std::string_view text, std::string_view value, std::size_t from) {
  for (std::size_t at = from; (at = text.find(value, at)) != npos; ++at) {
    const std::size_t end = at + value.size();
    const bool is_word = (at == 0 || !is_name_char(text[at - 1])) && (end == text.size() || !is_name_char(text[end]));
    if (is_word || value.size() >= kLeastDistinctBytes) return at;
  }
  return npos;
}

}  // namespace argvet::evidence

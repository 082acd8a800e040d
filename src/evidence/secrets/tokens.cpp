#include "evidence/secrets/tokens.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "base/char_set.hpp"
#include "base/text.hpp"
#include "parse/escapes.hpp"

namespace argvet::evidence {
namespace {

struct TokenShape {
  std::string_view prefixes;
  /// How many characters follow a prefix. They are letters, digits and `signs`.
  std::size_t least;
  std::size_t most;
  std::string_view signs;
  std::string_view kind;
};

constexpr std::size_t kLongToken = 400;

constexpr TokenShape kTokenShapes[] = {
    {"ghp_|gho_|ghu_|ghs_|ghr_", 36, kLongToken, "", "a GitHub token"},
    {"github_pat_", 60, kLongToken, "_", "a GitHub token"},
    {"glpat-|gldt-|glrt-|glptt-", 20, kLongToken, "_-", "a GitLab token"},
    {"sk-ant-", 40, kLongToken, "_-", "an Anthropic key"},
    {"sk-proj-|sk-svcacct-|sk-admin-", 40, kLongToken, "_-", "an OpenAI key"},
    {"sk-or-v1-|sk-|gsk_|xai-|pplx-|r8_", 32, kLongToken, "", "a model provider's key"},
    {"tvly-", 32, kLongToken, "-", "a Tavily key"},
    {"hf_", 34, 40, "", "a Hugging Face token"},
    {"sk_live_|rk_live_|whsec_", 24, kLongToken, "", "a Stripe key"},
    {"shpat_|shpss_|shpca_", 32, 40, "", "a Shopify token"},
    {"xoxb-|xoxp-|xoxa-|xoxr-|xapp-", 24, kLongToken, "-", "a Slack token"},
    {"hooks.slack.com/services/", 40, kLongToken, "/", "a Slack webhook"},
    {"discord.com/api/webhooks/|discordapp.com/api/webhooks/", 70, kLongToken, "/_-", "a Discord webhook"},
    {"AKIA", 16, 16, "", "an AWS access key"},
    {"AIza", 35, 35, "_-", "a Google API key"},
    {"GOCSPX-", 28, 28, "_-", "a Google client secret"},
    {"dop_v1_|doo_v1_", 64, 64, "", "a DigitalOcean token"},
    {"npm_", 36, 40, "", "an npm token"},
    {"pypi-AgE", 50, kLongToken, "_-", "a PyPI token"},
    {"rubygems_", 48, 48, "", "a RubyGems key"},
    {"dckr_pat_", 27, 40, "_-", "a Docker Hub token"},
    {"hvs.", 24, kLongToken, "_-", "a Vault token"},
    {"SG.", 66, 66, "._-", "a SendGrid key"},
    {"sbp_|sb_secret_", 30, 64, "_-", "a Supabase key"},
    {"lin_api_", 40, 40, "", "a Linear key"},
    {"ntn_", 46, 46, "", "a Notion token"},
    {"dapi", 32, 32, "", "a Databricks token"},
    {"glsa_", 41, 41, "_", "a Grafana token"},
    {"sntryu_", 64, 64, "", "a Sentry token"},
    {"PMAK-", 59, 59, "-", "a Postman key"},
    {"pul-", 40, 40, "", "a Pulumi token"},
    {"dp.pt.|dp.st.|dp.sa.", 40, kLongToken, "._", "a Doppler token"},
    {"pscale_tkn_|pscale_pw_", 32, 64, "_-", "a PlanetScale secret"},
    {"ATATT3", 100, kLongToken, "_-", "an Atlassian token"},
    {"tskey-", 30, kLongToken, "-", "a Tailscale key"},
    {"AGE-SECRET-KEY-1", 58, 58, "", "an age key"},
};

constexpr std::string_view kPlaceholderWords =
    "example|sample|dummy|fake|mock|test|placeholder|redacted|your|changeme|notreal|secret|token|xxxx";
constexpr std::size_t kLeastVariety = 6;
/// As in "abcdef", "123456" and "000000".
constexpr std::size_t kTellingRun = 6;
/// The shortest real keys, those of Ed25519, have 64 characters, in lines that are rarely cut shorter than this.
constexpr std::size_t kLeastKeyLine = 40;
constexpr std::size_t kLeastKeyBytes = 64;
constexpr std::size_t kMostKeyBytes = 16 << 10;

constexpr CharSet kAlphanumeric([](char c) { return is_letter(c) || is_digit(c); });
constexpr CharSet kInToken([](char c) { return is_letter(c) || is_digit(c) || contains("_-./", c); });
constexpr CharSet kBase64([](char c) { return is_letter(c) || is_digit(c) || contains("+/=", c); });

std::size_t variety_of(std::string_view text) {
  std::bitset<256> seen;
  for (const char c : text) seen.set(static_cast<unsigned char>(c));
  return seen.count();
}

bool has_telling_run(std::string_view text) {
  std::size_t rising = 1;
  std::size_t same = 1;
  for (std::size_t at = 1; at < text.size(); ++at) {
    rising = text[at] == text[at - 1] + 1 ? rising + 1 : 1;
    same = text[at] == text[at - 1] ? same + 1 : 1;
    if (std::max(rising, same) >= kTellingRun) return true;
  }
  return false;
}

bool is_placeholder(std::string_view body) {
  const std::string lower = lower_case(body);
  for (const std::string_view word : Split(kPlaceholderWords, '|')) {
    if (contains(lower, word)) return true;
  }
  const bool is_words = lower == body && std::ranges::none_of(body, is_digit);
  return is_words || variety_of(body) < kLeastVariety || has_telling_run(lower);
}

/// `text` starts with a word. Returns whether that is a token, and adds it.
bool add_token(std::string_view text, std::vector<KnownCredential>& found) {
  using Prefixes = std::vector<std::pair<std::string_view, const TokenShape*>>;
  static const auto kByFirstByte = [] {
    std::array<Prefixes, 256> table;
    for (const TokenShape& shape : kTokenShapes) {
      for (const std::string_view prefix : Split(shape.prefixes, '|'))
        table[static_cast<unsigned char>(prefix[0])].emplace_back(prefix, &shape);
    }
    return table;
  }();
  for (const auto& [prefix, entry] : kByFirstByte[static_cast<unsigned char>(text[0])]) {
    if (!text.starts_with(prefix)) continue;
    const TokenShape& shape = *entry;
    const std::string_view rest = text.substr(prefix.size(), shape.most + 1);
    const auto belongs = [&](char c) { return kAlphanumeric.has(c) || contains(shape.signs, c); };
    const std::string_view body(rest.begin(), std::ranges::find_if_not(rest, belongs));
    // It may be a piece of encoded data.
    const bool goes_on = body.size() < rest.size() && contains("+/", rest[body.size()]) && prefix.size() == 4 &&
                         kAlphanumeric.has(prefix.back());
    if (body.size() < shape.least || body.size() > shape.most || goes_on || is_placeholder(body)) continue;
    found.push_back({shape.kind, text.substr(0, prefix.size() + body.size())});
    return true;
  }
  return false;
}

/// `body` is what follows a key's heading. It may be spread over string literals, with `\n` for its line ends.
void add_key(std::string_view body, std::vector<KnownCredential>& found) {
  std::string_view first;
  std::size_t bytes = 0;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (at > 0 && body[at - 1] == '\\') continue;
    const std::size_t start = at;
    while (at < body.size() && kBase64.has(body[at])) ++at;
    const std::string_view line = body.substr(start, at - start);
    if (line.size() < kLeastKeyLine || variety_of(line) < kLeastVariety) continue;
    // The first line of an OpenSSH key is the same for all keys.
    if (first.empty() || first.starts_with("b3BlbnNzaC1rZXktdjE")) first = line;
    bytes += line.size();
  }
  const bool is_cut_short = contains(body, "...") || contains(body, "…");
  if (bytes >= kLeastKeyBytes && !is_cut_short) found.push_back({"a private key", first, true});
}

void add_keys(std::string_view text, std::vector<KnownCredential>& found) {
  constexpr std::string_view kLabel = "PRIVATE KEY";
  for (std::size_t at = 0; (at = text.find(kLabel, at)) != npos; at += kLabel.size()) {
    const std::string_view before = text.substr(at - std::min<std::size_t>(at, 32), std::min<std::size_t>(at, 32));
    const std::string_view rest = text.substr(at + kLabel.size(), kMostKeyBytes);
    if (!contains(before.substr(std::min(before.rfind("--"), before.size())), "BEGIN ")) continue;
    if (const std::size_t end = std::min(rest.find("--END "), rest.find("-- END ")); end != npos)
      add_key(rest.substr(0, end), found);
  }
  if (const std::size_t at = text.find("Private-Lines:"); at != npos) {
    const std::string_view rest = text.substr(at, kMostKeyBytes);
    if (const std::size_t end = rest.find("Private-MAC:"); end != npos) add_key(rest.substr(0, end), found);
  }
}

/// Kubernetes keeps a key's file in base64.
void add_encoded_keys(std::string_view text, std::vector<KnownCredential>& found) {
  constexpr std::string_view kEncodedHeading = "LS0tLS1CRUdJTi";
  for (std::size_t at = 0; (at = text.find(kEncodedHeading, at)) != npos;) {
    const std::size_t start = at;
    while (at < text.size() && kBase64.has(text[at])) ++at;
    const std::string_view encoded = text.substr(start, at - start);
    std::vector<KnownCredential> keys;
    add_keys(decode_base64(encoded, false), keys);
    if (!keys.empty()) found.push_back({"a private key", encoded, true});
  }
}

/// How many bytes at `at` are the rest of an escape, such as `\n` or `%20`.
std::size_t rest_of_escape(std::string_view text, std::size_t at) {
  const char before = at > 0 ? text[at - 1] : ' ';
  return before == '%' && is_digit(text[at]) ? 2 : before == '\\' && contains("nrt", text[at]) ? 1 : 0;
}

}  // namespace

std::vector<KnownCredential> known_credentials_in(std::string_view text) {
  constexpr std::size_t kLeastTokenBytes = 20;
  std::vector<KnownCredential> found;
  add_keys(text, found);
  add_encoded_keys(text, found);
  // A token lies in a long run of its characters. Looking for one from its far end passes over most of a text unread.
  for (std::size_t at = 0; at + kLeastTokenBytes <= text.size();) {
    std::size_t start = at + kLeastTokenBytes;
    while (start > at && kInToken.has(text[start - 1])) --start;
    if (start > at) {
      at = start;
      continue;
    }
    if (const std::size_t word = at + rest_of_escape(text, at); add_token(text.substr(word), found))
      at = word + found.back().value.size();
    while (at < text.size() && kAlphanumeric.has(text[at])) ++at;
    ++at;
  }
  std::ranges::sort(found, {}, [&](const KnownCredential& each) { return each.value.data() - text.data(); });
  return found;
}

}  // namespace argvet::evidence

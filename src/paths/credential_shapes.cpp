#include "paths/credential_shapes.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "paths/glob.hpp"

namespace argvet {
namespace {

// A name is taken apart into lower-case parts, at punctuation, digits and capitals.
constexpr std::string_view kTellingParts =
    "*token|*secret|secrets|*password|passwords|*passwd|passphrase|*pass|*pwd|pw|*apikey|*secretkey|*accesskey|*"
    "accountkey|*privatekey|"
    "credential|credentials|creds|masterauth";
constexpr std::string_view kTellingLastParts = "auth|pat|sig|signature|otp|jwt|bearer";
constexpr std::string_view kOrdinaryParts = "bypass|compass|askpass|oldpwd";
/// The name is about a credential, and its value is none.
constexpr std::string_view kSwitchFirstParts = "no|with|ask|use|show|skip|max";
constexpr std::string_view kDescribingLastParts =
    "file|path|dir|name|id|url|stdin|type|count|length|limit|ttl|env|fd|permissions";
constexpr std::string_view kOrdinaryKeys = "sort|primary|foreign|partition|cache|public|pub|tag";
constexpr std::size_t kMostNameBytes = 80;
constexpr int kMostClauseWords = 6;

constexpr std::string_view kTokenPrefixes =
    "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|sk-|sk_live_|sk_test_|rk_live_|whsec_|xoxb-|xoxp-|xoxa-|xapp-|AKIA|"
    "ASIA|AIza|ya29.|npm_|pypi-|hf_|dop_v1_|dckr_pat_|hvs.|SG.|eyJ";
constexpr std::size_t kLeastTokenBytes = 20;
constexpr std::size_t kLeastUserTokenBytes = 8;
constexpr std::string_view kSecretHeaders = "authorization|proxy-authorization|cookie|set-cookie";
/// Whoever knows the rest of such an address can post to it.
constexpr std::string_view kWebhooks = "hooks.slack.com/|/api/webhooks/|webhook.office.com/|api.telegram.org/bot";
constexpr std::string_view kValueEnds = " \t\r\n'\"`";

constexpr bool is_word_char(char c) { return is_name_char(c) || c == '-' || c == '.'; }
constexpr bool is_capital(char c) { return c != to_lower(c); }

std::vector<std::string> parts_of_name(std::string_view name) {
  std::vector<std::string> parts;
  char before = '_';
  for (const char c : name.substr(name.size() - std::min(name.size(), kMostNameBytes))) {
    if (is_letter(c) && (!is_letter(before) || (is_capital(c) && !is_capital(before)))) parts.emplace_back();
    if (is_letter(c)) parts.back() += to_lower(c);
    before = c;
  }
  return parts;
}

bool looks_like_token(std::string_view word) {
  if (word.size() < kLeastTokenBytes) return false;
  return std::ranges::any_of(Split(kTokenPrefixes, '|'),
                             [&](std::string_view prefix) { return word.starts_with(prefix); });
}

/// Walks the text word by word. Each of the finders is given a word, and gives the credential that it is or leads to.
class TextSearch {
 public:
  explicit TextSearch(std::string_view text) : text_(text) {}

  std::vector<Span> run() {
    std::vector<Span> found;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (!is_word_char(text_[at])) continue;
      Span word{at, at};
      while (is_word_char(char_at(word.end))) ++word.end;
      const std::optional<Span> secret = secret_at(word);
      if (secret && is_written_out(*secret)) found.push_back(*secret);
      at = std::max(word.end, found.empty() ? 0 : found.back().end) - 1;
      remember(text_of(word));
    }
    return found;
  }

 private:
  void remember(std::string_view word) {
    const bool starts_clause = equal_ignoring_case(word, "identified") ||
                               (equal_ignoring_case(word, "password") && equal_ignoring_case(previous_, "set"));
    clause_words_left_ = starts_clause ? kMostClauseWords : std::max(0, clause_words_left_ - 1);
    in_netrc_ = in_netrc_ || word == "machine" || (word == "login" && previous_ == "default");
    previous_ = word;
  }

  /// SQL's `IDENTIFIED WITH plugin BY 'value' REPLACE 'old'`, `USING PASSWORD('value')` and `SET PASSWORD FOR a =
  /// 'value'`.
  std::optional<Span> value_in_clause(Span word) const {
    const std::string name = lower_case(text_of(word));
    const std::size_t next = skip(" \t\r\n", word.end);
    const auto is_quoted = [&](std::size_t at) { return contains("'\"", char_at(skip("\\", at))); };
    if (name == "password" && char_at(next) == '(' && is_quoted(next + 1)) return value_at(next + 1);
    if (clause_words_left_ == 0) return std::nullopt;
    if (is_one_of(name, "by|as|using|replace|values") && is_quoted(next)) return value_at(next);
    if (name == "by" && next > word.end) {
      const Span value = value_at(next);
      return is_one_of(lower_case(text_of(value)), "password|values|random") ? std::nullopt : std::optional(value);
    }
    if (name != "for" || !equal_ignoring_case(previous_, "password")) return std::nullopt;
    const std::size_t value = skip(" \t", first_of("=;", next) + 1);
    return is_quoted(value) ? std::optional(value_at(value)) : std::nullopt;
  }

  /// `name value` in .netrc, and on a line of its own as in redis.conf or Redis's `AUTH user value`.
  std::optional<Span> value_after_blank(Span word) const {
    const std::string_view name = text_of(word);
    const std::size_t next = skip(" \t", word.end);
    if (next == word.end || contains("=:-", char_at(next))) return std::nullopt;
    if (in_netrc_ && matches_one_of(name, "password|[nt]password|passwd|account")) return value_at(next);
    // In printf's format, a line starts after `\n`.
    const bool is_escaped = word.start > 0 && text_[word.start - 1] == '\\';
    const std::string_view key = name.substr(is_escaped ? 1 : 0);
    if (!is_one_of(key, "password|requirepass|masterauth|AUTH")) return std::nullopt;
    const std::size_t before = text_.substr(0, word.start).find_last_not_of(" \t");
    if (!is_escaped && before != npos && text_[before] != '\n') return std::nullopt;
    if (key == "AUTH") return Span{next, first_of("\r\n", next)};
    const Span value = value_at(next);
    return char_at(value.end) == ' ' ? std::nullopt : std::optional(value);
  }

  std::optional<Span> secret_at(Span span) const {
    const std::string_view word = text_of(span);
    if (looks_like_token(word)) return span;
    if (word == "-----BEGIN") return private_key(span);
    if (text_.substr(span.end).starts_with("://")) return secret_in_url(word, span.end + 3);
    if (equal_ignoring_case(word, "bearer") && char_at(span.end) == ' ') return value_at(span.end + 1);
    if (is_one_of(lower_case(word), kSecretHeaders)) return value_of_header(span);
    if (const std::optional<Span> value = value_in_clause(span)) return value;
    if (const std::optional<Span> value = value_after_blank(span)) return value;
    return value_of_name(span);
  }

  std::optional<Span> private_key(Span begin) const {
    if (!contains(text_.substr(begin.end, 40), "PRIVATE KEY")) return std::nullopt;
    const std::size_t start =
        std::min(text_.find_first_not_of('-', text_.find_first_of("-\n", begin.end)), text_.size());
    return Span{start, std::min(text_.find("-----END", start), text_.size())};
  }

  std::optional<Span> secret_in_url(std::string_view scheme, std::size_t start) const {
    constexpr std::size_t kMostUrlBytes = 2048;
    std::string_view url = text_.substr(start, kMostUrlBytes);
    url = url.substr(0, url.find("://"));
    url = url.substr(0, url.find_first_of(kValueEnds));
    for (const std::string_view webhook : Split(kWebhooks, '|')) {
      if (const std::size_t at = url.find(webhook); at != npos)
        return Span{start + at + webhook.size(), start + url.size()};
    }
    const std::size_t slash = url.find('/');
    const std::size_t colon = url.substr(0, slash).find(':');
    std::size_t at_sign = url.substr(0, slash).rfind('@');
    // People leave a slash in a password unescaped.
    if (at_sign == npos && colon != npos && !is_digits(url.substr(colon + 1, slash - colon - 1)))
      at_sign = url.find('@');
    if (at_sign == npos) return std::nullopt;
    if (colon < at_sign && !looks_like_token(url.substr(0, colon))) return Span{start + colon + 1, start + at_sign};
    // A user's name with no password is often a token.
    const std::size_t least =
        scheme.ends_with("https") || scheme.ends_with("http") ? kLeastUserTokenBytes : kLeastTokenBytes;
    return at_sign >= least ? std::optional(Span{start, start + at_sign}) : std::nullopt;
  }

  /// Past the quotes and the bracket that close a key.
  std::size_t sign_after(Span name) const { return skip(" \t", skip("\\'\"]", name.end)); }

  std::optional<Span> value_of_header(Span name) const {
    const std::size_t sign = sign_after(name);
    if (!contains(":=", char_at(sign))) return std::nullopt;
    std::size_t start = skip(" \t", sign + 1);
    const std::size_t scheme_end = first_of(kValueEnds, start);
    if (is_one_of(lower_case(text_of({start, scheme_end})), "bearer|basic|token")) start = skip(" \t", scheme_end);
    return contains("'\"\\", char_at(start)) ? value_at(start) : Span{start, first_of("\r\n'\"`", start)};
  }

  /// `name=value`, `"name": "value"`, `name => value`, `<name>value<`, `--name value`, and SQL's `PASSWORD 'value'`.
  std::optional<Span> value_of_name(Span span) const {
    const std::string_view name = text_of(span);
    const char before = span.start > 0 ? text_[span.start - 1] : '\0';
    const bool in_query = before == '?' || before == '&';
    if (!is_credential_name(name) && !(in_query && is_one_of(name, "key|code"))) return std::nullopt;
    const std::size_t sign = sign_after(span);
    if (before == '<' && char_at(sign) == '>') return Span{sign + 1, first_of("<\n", sign + 1)};
    if (char_at(sign) == '=' && sign == span.end && !contains("=>", char_at(sign + 1))) {
      return value_at(sign + 1, in_query ? '&' : before == ';' ? ';' : ' ');
    }
    if (contains("=:", char_at(sign))) return value_at(skip(" \t", skip("=:>", sign)));
    if (char_at(span.end) != ' ') return std::nullopt;
    const std::size_t next = text_.substr(sign).starts_with("\\\n") ? skip(" \t", sign + 2) : sign;
    if (equal_ignoring_case(text_.substr(next, 4), "for ")) return std::nullopt;
    const bool follows = char_at(next) == '\'' || (names_next_word(name, is_setter(previous_)) && char_at(next) != '-');
    return follows ? std::optional(value_at(next)) : std::nullopt;
  }

  /// The inside of the quotes that open at `start`, or else the bare word there, up to `separator`.
  Span value_at(std::size_t start, char separator = ' ') const {
    const std::size_t quote_size = contains("\\$", char_at(start)) ? 2 : 1;
    if (!contains("'\"", char_at(start + quote_size - 1))) {
      Span word{start, first_of(concat({kValueEnds, {&separator, 1}}), start)};
      while (word.size() > 0 && contains("\\;,)}", text_[word.end - 1])) --word.end;
      return word;
    }
    const std::string_view quote = char_at(start) == '$' ? text_.substr(start + 1, 1) : text_.substr(start, quote_size);
    Span inside{start + quote_size, start + quote_size};
    // A blank after the quote shows that it closes a string, as in `grep "token=" file`.
    if (char_at(inside.start) == ' ') return inside;
    while (inside.end < text_.size() && !text_.substr(inside.end).starts_with(quote)) {
      inside.end += text_[inside.end] == '\\' && quote.size() == 1 ? 2 : 1;
    }
    inside.end = std::min(inside.end, text_.size());
    return inside;
  }

  /// In a script within a word, an expansion is no credential, and may be what the command was stopped for.
  bool is_written_out(Span span) const {
    const std::string_view value = text_of(span);
    const bool is_variable = value.starts_with('$') && is_name(value.substr(1)) &&
                             std::ranges::all_of(value, [](char c) { return c == to_upper(c); });
    return !value.empty() && !is_variable && !value.starts_with("$(") &&
           !(value.starts_with("${") && !contains(value, ':'));
  }

  char char_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  std::string_view text_of(Span span) const { return span.of(text_); }
  std::size_t first_of(std::string_view ends, std::size_t from) const {
    return std::min(text_.find_first_of(ends, from), text_.size());
  }
  std::size_t skip(std::string_view characters, std::size_t from) const {
    return std::min(text_.find_first_not_of(characters, from), text_.size());
  }

  std::string_view text_;
  std::string_view previous_;
  int clause_words_left_ = 0;
  bool in_netrc_ = false;
};

}  // namespace

bool is_credential_name(std::string_view name) {
  const std::vector<std::string> parts = parts_of_name(name);
  if (parts.empty() || is_one_of(parts.front(), kSwitchFirstParts) || is_one_of(parts.back(), kDescribingLastParts))
    return false;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (matches_one_of(parts[index], kTellingParts) && !is_one_of(parts[index], kOrdinaryParts)) return true;
    if (parts[index] == "key" && index > 0 && !is_one_of(parts[index - 1], kOrdinaryKeys)) return true;
  }
  return is_one_of(parts.back(), kTellingLastParts);
}

bool is_setter(std::string_view word) { return is_one_of(word, "set|config|setenv|ENV|ARG|SetEnv|machine"); }

bool names_next_word(std::string_view word, bool after_setter) {
  if (word.find_first_of("= \n") != npos) return false;
  return (word.starts_with('-') || after_setter) && is_credential_name(word.substr(word.find_last_of("/:") + 1));
}

std::size_t start_of_named_value(std::string_view word) {
  const std::size_t equals = word.find('=');
  const std::string_view name = word.substr(0, equals);
  if (equals == npos || !std::ranges::all_of(name, is_word_char)) return npos;
  if (is_credential_name(name)) return equals + 1;
  // As in `--env=NAME=value`.
  const std::string_view rest = word.substr(equals + 1);
  const std::size_t inner = name.starts_with('-') && !rest.starts_with('-') ? start_of_named_value(rest) : npos;
  return inner == npos ? npos : equals + 1 + inner;
}

std::vector<Span> credentials_in_text(std::string_view text) { return TextSearch(text).run(); }

}  // namespace argvet

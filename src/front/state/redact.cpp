#include "front/state/redact.hpp"

#include <algorithm>
#include <optional>

#include "base/glob.hpp"
#include "base/span.hpp"
#include "base/text.hpp"

namespace argvet {
namespace {

constexpr std::string_view kTokenPrefixes =
    "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|sk-|sk_live_|sk_test_|rk_live_|whsec_|xoxb-|xoxp-|xoxa-|xapp-|AKIA|"
    "ASIA|AIza|ya29.|npm_|pypi-|hf_|dop_v1_|dckr_pat_|hvs.|SG.|eyJ";
constexpr std::size_t kLeastTokenBytes = 20;
/// In lower case, with `_` for `-` and `.`.
constexpr std::string_view kSecretNames =
    "*token|*secret|*secret_*|*password|*passwd|*passphrase|pass|*_pass|?*_pwd|*apikey|*_key|*secretkey|*accesskey|"
    "*accountkey|*credential|*credentials|auth|*_auth|*_pat|sig|*signature";
constexpr std::string_view kSecretHeaders = "authorization|proxy_authorization|cookie|set_cookie";
constexpr std::size_t kMostNameBytes = 80;
constexpr std::string_view kValueEnds = " \t\r\n'\"`;&|<>()";

/// Options that say nothing of their own, and take a credential only in these programs.
struct SecretOption {
  std::string_view programs;
  std::string_view options;
  /// Without an attached value it asks for one.
  bool only_attached = false;
};
constexpr SecretOption kSecretOptions[] = {
    {"curl|http|xh", "-u|--user|-U|--proxy-user|-a|-b|--cookie|--oauth2-bearer"},
    {"mysql|mysqldump|mysqladmin|mariadb|mariadb-dump|7z|7za", "-p", true},
    {"sshpass|login|mongo|mongosh|mongodump|mongorestore|upload", "-p"},
    {"redis-cli|valkey-cli", "-a"},
    {"sqlcmd|zip|unzip", "-P"},
};

constexpr bool is_word_char(char c) { return is_name_char(c) || c == '-' || c == '.'; }

std::string plain_name(std::string_view word) {
  std::string name(word.substr(word.size() - std::min(word.size(), kMostNameBytes)));
  for (char& c : name) c = c == '-' || c == '.' ? '_' : to_lower(c);
  return name;
}

bool looks_like_token(std::string_view word) {
  if (word.size() < kLeastTokenBytes) return false;
  for (const std::string_view prefix : Split(kTokenPrefixes, '|')) {
    if (word.starts_with(prefix)) return true;
  }
  return false;
}

/// Walks the text word by word. Each of the finders is given a word, and gives the credential that it is or leads to.
class Redactor {
 public:
  explicit Redactor(std::string_view text) : text_(text) {}

  std::string run() {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text_.size();) {
      if (!is_word_char(text_[at])) {
        if (ends_command(at)) program_ = nullptr;
        ++at;
        continue;
      }
      Span word{at, at};
      while (is_word_char(char_at(word.end))) ++word.end;
      at = word.end;
      if (const std::optional<Span> secret = secret_at(word); secret && is_written_out(*secret)) {
        result += concat({text_.substr(copied, secret->start - copied), "REDACTED"});
        at = copied = secret->end;
      }
    }
    return result += text_.substr(copied);
  }

 private:
  std::optional<Span> secret_at(Span span) {
    const std::string_view word = text_of(span);
    if (looks_like_token(word)) return span;
    if (word == "-----BEGIN") return private_key(span);
    if (text_.substr(span.end).starts_with("://")) return password_in_url(span.end + 3);
    if (equal_ignoring_case(word, "bearer") && char_at(span.end) == ' ') return value_at(span.end + 1);
    for (const SecretOption& option : kSecretOptions) {
      if (is_one_of(word, option.programs)) program_ = &option;
    }
    if (const auto secret = value_of_option(span)) return secret;
    return value_of_name(span);
  }

  std::optional<Span> private_key(Span begin) const {
    constexpr std::string_view kLabelEnd = "PRIVATE KEY";
    const std::size_t label = text_.substr(begin.end, 40).find(kLabelEnd);
    if (label == npos) return std::nullopt;
    const std::size_t start = std::min(text_.find('\n', begin.end), text_.find("-----", begin.end) + 5);
    if (start < begin.end || start > text_.size()) return std::nullopt;
    return Span{start, std::min(text_.find("-----END", start), text_.size())};
  }

  /// A user name with no password is often a token, if it is long.
  std::optional<Span> password_in_url(std::size_t start) const {
    const std::string_view authority = text_of({start, first_of(" \t\r\n/'\"", start)});
    const std::size_t at_sign = authority.rfind('@');
    if (at_sign == npos) return std::nullopt;
    const std::size_t colon = authority.find(':');
    if (colon < at_sign && !looks_like_token(authority.substr(0, colon)))
      return Span{start + colon + 1, start + at_sign};
    return at_sign >= kLeastTokenBytes ? std::optional(Span{start, start + at_sign}) : std::nullopt;
  }

  std::optional<Span> value_of_option(Span span) const {
    const std::string_view word = text_of(span);
    if (program_ == nullptr || !word.starts_with('-')) return std::nullopt;
    const std::string_view name = word.starts_with("--") ? word : word.substr(0, 2);
    if (!is_one_of(name, program_->options)) return std::nullopt;
    const std::size_t after = span.start + name.size();
    if (char_at(after) == ' ' && program_->only_attached) return std::nullopt;
    return value_at(contains(" =", char_at(after)) ? skip_blanks(after + 1) : after);
  }

  /// `NAME=value`, `"name": "value"`, `--name value`, a header, and SQL's `PASSWORD 'value'`.
  std::optional<Span> value_of_name(Span span) const {
    const std::string name = plain_name(text_of(span));
    std::size_t sign = span.end;
    while (contains("\\'\"", char_at(sign))) ++sign;
    sign = skip_blanks(sign);
    if (is_one_of(name, kSecretHeaders) && char_at(sign) == ':') {
      std::size_t start = skip_blanks(sign + 1);
      const std::size_t scheme_end = first_of(kValueEnds, start);
      if (is_one_of(plain_name(text_of({start, scheme_end})), "bearer|basic|token")) start = skip_blanks(scheme_end);
      return is_quote(start) ? value_at(start) : Span{start, first_of("\r\n'\"$`;|&", start)};
    }
    const bool identifies =
        name == "by" && span.start >= 11 && plain_name(text_.substr(span.start - 11, 10)) == "identified";
    if (!identifies && !matches_one_of(name, kSecretNames)) return std::nullopt;
    if (char_at(sign) == '=' && sign == span.end) return value_at(sign + 1);
    if (contains("=:", char_at(sign))) return value_at(skip_blanks(sign + 1));
    const bool takes_next_word = text_[span.start] == '-' || name.ends_with("_key") || name.ends_with("authtoken");
    const bool follows = char_at(span.end) == ' ' && (takes_next_word ? char_at(sign) != '-' : char_at(sign) == '\'');
    return follows ? std::optional(value_at(sign)) : std::nullopt;
  }

  /// The inside of the quotes that open at `start`, or else the bare word there.
  Span value_at(std::size_t start) const {
    const std::size_t quote_size = char_at(start) == '\\' ? 2 : 1;
    if (!is_quote(start + quote_size - 1)) {
      Span word{start, first_of(kValueEnds, start)};
      if (word.size() > 0 && text_[word.end - 1] == '\\') --word.end;
      return word;
    }
    const std::string_view quote = text_.substr(start, quote_size);
    Span inside{start + quote_size, start + quote_size};
    // A blank after the quote shows that it closes a string, as in `grep "token=" file`.
    if (char_at(inside.start) == ' ') return inside;
    while (inside.end < text_.size() && !text_.substr(inside.end).starts_with(quote)) {
      inside.end += text_[inside.end] == '\\' && quote == "\"" ? 2 : 1;
    }
    inside.end = std::min(inside.end, text_.size());
    return inside;
  }

  /// An expansion is no credential, and may be what the command was stopped for.
  bool is_written_out(Span value) const {
    if (value.size() == 0) return false;
    if (value.start > 0 && text_[value.start - 1] == '\'') return true;
    const char second = char_at(value.start + 1);
    return text_[value.start] != '`' &&
           !(text_[value.start] == '$' && (is_name_start(second) || contains("({", second)));
  }

  bool ends_command(std::size_t at) const {
    return contains(";|", text_[at]) || text_.substr(at).starts_with("&&") ||
           (text_[at] == '\n' && (at == 0 || text_[at - 1] != '\\'));
  }
  bool is_quote(std::size_t at) const { return contains("'\"", char_at(at)); }
  char char_at(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  std::string_view text_of(Span span) const { return text_.substr(span.start, span.size()); }
  std::size_t first_of(std::string_view ends, std::size_t from) const {
    return std::min(text_.find_first_of(ends, from), text_.size());
  }
  std::size_t skip_blanks(std::size_t from) const {
    return std::min(text_.find_first_not_of(" \t", from), text_.size());
  }

  std::string_view text_;
  const SecretOption* program_ = nullptr;
};

}  // namespace

std::string redacted(std::string_view text) { return Redactor(text).run(); }

}  // namespace argvet

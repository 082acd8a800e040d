#pragma once

#include <map>
#include <string>
#include <vector>

#include "evidence/secrets/values.hpp"
#include "programs/lines/text.hpp"
#include "rules/context.hpp"

namespace argvet {

/// Text with secrets in it. A byte of one is marked with its place in `names`, counted from 1.
struct SecretText {
  lines::Text text;
  std::vector<std::string_view> names;
  /// Set if flow knows the secret, and so hands it on as plain text.
  std::string_view known_value;

  /// Adds the lines of `contents`, within which the values of `secrets` lie.
  void add(std::string_view contents, const std::vector<evidence::Secret>& secrets);
  bool holds_secret() const;

  /// Stands for `NAME=value` lines that were not read.
  static SecretText any_settings();
  /// Stands for one secret on its own.
  static SecretText any_value(std::string_view known_value = {});
};

enum class Fate : std::uint8_t { kept, printed, uploaded };

/// Follows secrets from the invocation that prints them, through pipes, filters and substitutions.
class Spread {
 public:
  /// `file` is the word that names the text's file, if it has one.
  Spread(const RuleContext& context, SecretText secrets, const Word* file = nullptr);

  /// `reader` prints the text; with `filters`, only what it makes of it.
  Fate from(int reader, bool filters);

  /// What each invocation on the way passes on.
  const std::map<int, lines::Text>& carriers() const { return carriers_; }
  /// "DB_PASSWORD and 2 more", of the secrets that get out. Empty if their names are not known.
  std::string escaped_names() const;

 private:
  Fate visit(int index);
  Fate pass_on(int index, lines::Text text);
  lines::Text filtered(const Invocation& filter, lines::Text input);
  const lines::Text* carried_by(const Word& word) const;
  bool is_in_body(const Invocation& sender) const;

  const RuleContext& context_;
  const SecretText secrets_;
  const Word* file_;
  std::map<int, lines::Text> carriers_;
  const lines::Text* printed_ = nullptr;
  /// A filter that is too much work is not followed, which is no reason to refuse the command.
  Budget filter_budget_;
};

}  // namespace argvet

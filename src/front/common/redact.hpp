#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/shell_kind.hpp"
#include "base/span.hpp"
#include "programs/format/spec.hpp"

namespace argvet {

inline constexpr std::string_view kRedacted = "REDACTED";

/// The credentials that a command holds, found in its parsed words: by the name that one stands under, by its program's
/// spec, or by its shape. Quotes, `$VARIABLES` and everything else stay, so that the command can be judged again.
class Credentials {
 public:
  /// `command` must outlive it. One that cannot be parsed is read line by line, as far as that goes.
  explicit Credentials(std::string_view command, ShellKind shell = ShellKind::bash,
                       std::span<const NamedProgram> configured = {});

  /// The command, or that part of it, with kRedacted for each credential.
  std::string redacted(Span part = {0, std::string_view::npos}) const;
  /// The same for a text that may quote the command, such as a finding's why.
  std::string hidden_in(std::string_view text) const;

 private:
  std::string_view command_;
  std::vector<Span> spans_;
  /// After quote removal.
  std::vector<std::string> values_;
};

/// For a text that is no command, such as a diff.
inline std::string redacted_text(std::string_view text) { return Credentials("").hidden_in(text); }

}  // namespace argvet

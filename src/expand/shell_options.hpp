#pragma once

#include <cstdint>

namespace argvet {

/// The settings of a shell that argvet follows.
enum class ShellOption : std::uint16_t {
  /// The shell is zsh.
  zsh = 1 << 0,
  errexit = 1 << 1,
  nounset = 1 << 2,
  pipefail = 1 << 3,
  /// The last stage of a pipeline runs in the shell itself.
  lastpipe = 1 << 4,
  nocasematch = 1 << 5,
  globstar = 1 << 6,
  dotglob = 1 << 7,
  nocaseglob = 1 << 8,
  expand_aliases = 1 << 9,
  /// Functions and subshells inherit the ERR, DEBUG and RETURN traps.
  inherit_traps = 1 << 10,
  /// `echo` decodes escapes without `-e`.
  echo_escapes = 1 << 11,
  /// Unquoted variables stay one word.
  no_word_split = 1 << 12,
  /// An option that is not followed is on, so any argument and any test may come out otherwise.
  unmodelled = 1 << 13,
  /// Each variable that is assigned is exported.
  allexport = 1 << 14,
};

class ShellOptions {
 public:
  bool has(ShellOption option) const { return (bits_ & bit(option)) != 0; }
  void set(ShellOption option, bool on = true) { bits_ = on ? bits_ | bit(option) : bits_ & ~bit(option); }

  /// What can be relied on if either may hold.
  ShellOptions merged_with(ShellOptions other) const {
    using enum ShellOption;
    // Off is the safe guess for the first group, and neither guess is safe for the second.
    const unsigned needs_both = bit(errexit) | bit(nounset);
    const unsigned needs_agreement = bit(lastpipe) | bit(echo_escapes) | bit(no_word_split);
    const unsigned differing = bits_ ^ other.bits_;
    other.bits_ = (bits_ | other.bits_) & ~(differing & needs_both);
    if ((differing & needs_agreement) != 0) other.set(unmodelled);
    return other;
  }

  bool operator==(const ShellOptions&) const = default;

 private:
  static constexpr unsigned bit(ShellOption option) { return static_cast<unsigned>(option); }

  unsigned bits_ = 0;
};

}  // namespace argvet

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/request.hpp"

namespace argvet {

/// Names exactly one command in one directory.
std::string digest_of(std::string_view command, std::string_view cwd);

/// The start of a digest, short enough to type.
inline std::string_view code_of(std::string_view digest) { return digest.substr(0, 8); }

/// Short texts that one argvet process leaves for a later one. Each can be taken once, within its lifetime.
class Mailbox {
 public:
  /// What the person has allowed, under `allowance_key`.
  static Mailbox allowances(const Environment& environment);
  /// Warnings that wait for their command to end, under its digest.
  static Mailbox warnings(const Environment& environment);

  /// Throws std::system_error.
  void leave(std::string_view key, std::string_view text = {}) const;
  /// Of many processes that ask at once, one gets it.
  std::optional<std::string> take(std::string_view key) const;

 private:
  Mailbox(std::string folder, int minutes) : folder_(std::move(folder)), minutes_(minutes) {}
  bool is_fresh(const std::string& path) const;
  void sweep() const;

  std::string folder_;
  int minutes_;
};

/// A host that also runs the hooks registered with another host, the `lender`, puts one command to argvet twice, so
/// each of the two calls has an allowance of its own.
std::string allowance_key(std::string_view digest, std::string_view lender);

}  // namespace argvet

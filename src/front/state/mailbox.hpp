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
  /// What the person has allowed, under `entry_key`.
  static Mailbox allowances(const Environment& environment);
  /// Warnings that wait for their command to end.
  static Mailbox warnings(const Environment& environment);
  /// The log's lines for questions that wait for an answer.
  static Mailbox questions(const Environment& environment);
  /// What has been told of saving, and what waits to be.
  static Mailbox news(const Environment& environment);
  /// What a host's later payloads leave out about a subagent.
  static Mailbox subagents(const Environment& environment);

  /// Throws std::system_error.
  void leave(std::string_view key, std::string_view text = {}) const;
  /// Leaves it there.
  std::optional<std::string> read(std::string_view key) const;
  /// Of many processes that ask at once, one gets it.
  std::optional<std::string> take(std::string_view key) const;

 private:
  Mailbox(std::string folder, int minutes) : folder_(std::move(folder)), minutes_(minutes) {}
  bool is_fresh(const std::string& path) const;
  void sweep() const;

  std::string folder_;
  int minutes_;
};

/// A host may put one command to argvet through several entries: its own and those of another host, the `lender`; the
/// user's and the project's. Each of these calls has messages of its own.
std::string entry_key(std::string_view digest, std::string_view lender, bool from_project);

}  // namespace argvet

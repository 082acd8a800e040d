#pragma once

#include <span>
#include <string>
#include <string_view>

namespace argvet {

/// What the hook process says.
struct Reply {
  std::string out;
  std::string err;
  int status = 0;
};

/// One way for a text to reach a host: JSON with `@` where the text goes, and `%` for the event's name.
struct Form {
  std::string_view json;
  bool on_standard_error = false;
  int status = 0;

  bool exists() const { return !json.empty() || on_standard_error; }
  Reply with(std::string_view text, std::string_view event = {}) const;
};

/// An agent's hook protocol. Silence is "no opinion" in all of them. docs/hosts.md gives the reasons for each form.
struct Host {
  std::string_view name;
  Form deny;
  /// Only where a question cannot be lost or hang.
  Form ask;
  Form warn;
  /// For a host that takes a note for the model only once the command has run.
  Form warn_after;
  /// Whether its answer to a permission request can put another command in the place of the one asked for.
  bool takes_rewritten_command = false;
};

/// Every host that `--host` can name.
std::span<const Host> all_hosts();
const Host* find_host(std::string_view name);
/// For a payload that tells of no host: exit statuses and standard error.
const Host& bare_host();

}  // namespace argvet

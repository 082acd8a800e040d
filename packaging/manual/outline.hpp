#pragma once

#include <string>
#include <string_view>
#include <vector>

// The table of commands, in the terms that a manual and a shell need.
namespace argvet::manual {

struct Value {
  enum class Kind { text, choice, file, directory };

  std::string name;
  Kind kind = Kind::text;
  std::vector<std::string> choices;
};

/// An option or an operand.
struct Parameter {
  /// "-j" and "--jobs"; none for an operand.
  std::vector<std::string> flags;
  std::string help;
  bool takes_value = true;
  Value value;
  bool repeats = false;
  bool required = false;
};

struct Entry {
  std::string name;
  std::string summary;
};

struct Page {
  /// "rules list"; empty for argvet itself.
  std::string path;
  std::string summary;
  std::vector<Parameter> options;
  std::vector<Parameter> operands;
  std::vector<Entry> subcommands;
  /// Whether it does something without a subcommand.
  bool runs = false;

  std::string command() const { return path.empty() ? "argvet" : "argvet " + path; }
};

/// argvet itself, and then every command before its subcommands.
using Outline = std::vector<Page>;
Outline outline();

std::string joined(const std::vector<std::string>& words, std::string_view separator);
/// With a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special);

// What each template is filled in with.
std::string man_page(const Outline& pages);
std::string bash_completion(const Outline& pages);
std::string zsh_completion(const Outline& pages);
std::string fish_completion(const Outline& pages);

}  // namespace argvet::manual

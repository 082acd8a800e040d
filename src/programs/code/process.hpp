#pragma once

#include <map>

#include "programs/code/inline_code.hpp"
#include "programs/code/variables.hpp"

namespace argvet::code {

/// `Unknown::name` for a value that the code works out as it runs.
inline constexpr std::string_view kComputed = "(computed)";

/// The interpreter as its code sees it, and the way from the code's values to words of the command.
class Process {
 public:
  Process(const Code& code, Call& running, const VariableLookup& variable);

  /// The characters in `range` of the code.
  Word written(Span range) const;
  Span span_of(Span range) const { return written(range).span; }
  /// `word`, as if it were written at `range`.
  Word placed(const Word& word, Span range) const;
  Word literal(std::string_view text, Span range) const { return literal_word(call.arena, text, span_of(range)); }
  /// The value as text, with a computed part if it is not known.
  Word word_of(const Value& value) const;
  /// Not known if it would be over 64 KiB.
  Value joined(std::span<const Value> values, std::string_view separator) const;
  /// A list of `words`.
  Value list_of(std::span<const Word> words) const;
  /// `path` below `folder`, unless it is absolute.
  Word within(const Word& folder, const Word& path) const;

  /// Where the code has gone, from where the interpreter started: "." at first.
  Word directory(Span range);
  void change_directory(const Value& target);
  void set_directory(const Word& directory);
  Value environment(std::string_view name, Span range) const;
  void set_environment(std::string_view name, const Value& value) { environment_[name] = word_of(value); }
  /// The script's arguments, without its own name.
  std::span<const Word> script_arguments() const;
  /// Whether the code is a file that was there before the command. Only what runs on its start counts then.
  bool is_file() const { return code_.is_on_disk; }
  /// The absolute path of that file.
  Value script_path(Span range) const;
  /// Notes that code which names an action was not followed, because of `reason`, from `offset` on.
  void note_unread(std::string_view reason, std::optional<std::size_t> offset = {});

  /// Adds a launch in the present directory and environment, as far as the options of `site` do not change them.
  void launch(const CallSite& site, Launch launch);
  /// The same for a command of these words, if the first is a text.
  void launch_argv(const CallSite& site, std::span<const Value> values);

  Call& call;
  const Language language;
  Variables variables;
  Variables::Scope& globals = variables.new_scope(nullptr);

 private:
  const Code& code_;
  const VariableLookup& inherited_;
  /// Where each part of the code starts.
  std::vector<std::size_t> starts_;
  std::map<std::string_view, Word> environment_;
};

}  // namespace argvet::code

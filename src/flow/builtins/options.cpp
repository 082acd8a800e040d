
#include "flow/builtins/builtin.hpp"

// `set`, `shopt` and zsh's `setopt`.
namespace argvet::flow {
namespace {

// Names are in lower case and without `_` or `-`, as zsh compares them.
struct FollowedOption {
  std::string_view names;
  ShellOption option;
  /// Turning it on turns `option` off.
  bool inverted = false;
};

constexpr FollowedOption kFollowedOptions[] = {
    {"allexport", ShellOption::allexport},
    {"errexit", ShellOption::errexit},
    {"nounset", ShellOption::nounset},
    {"pipefail", ShellOption::pipefail},
    {"lastpipe", ShellOption::lastpipe},
    {"nocasematch", ShellOption::nocasematch},
    {"globstar", ShellOption::globstar},
    {"dotglob|globdots", ShellOption::dotglob},
    {"nocaseglob", ShellOption::nocaseglob},
    {"expandaliases", ShellOption::expand_aliases},
    {"errtrace|functrace", ShellOption::inherit_traps},
    {"xpgecho", ShellOption::echo_escapes},
    {"bsdecho", ShellOption::echo_escapes, true},
    {"shwordsplit", ShellOption::no_word_split, true},
};

/// On or off, these change no argument and no test, or only keep a command from running.
constexpr std::string_view kHarmlessOptions =
    "checkhash|checkjobs|checkwinsize|clobber|cmdhist|emacs|errreturn|execfail|extglob|failglob|glob|hashall|"
    "histappend|histexpand|history|huponexit|ignoreeof|inheriterrexit|interactivecomments|lithist|localoptions|log|"
    "match|monitor|nomatch|notify|nullglob|onecmd|privileged|progcomp|shiftverbose|verbose|vi|xtrace";

constexpr std::string_view kOptionLetters =
    "aallexport|bnotify|eerrexit|fnoglob|hhashall|mmonitor|pprivileged|tonecmd|unounset|vverbose|xxtrace|Cnoclobber|"
    "Eerrtrace|Hhistexpand|Tfunctrace";

void set_option(ShellOptions& options, std::string_view written, bool on) {
  std::string name;
  for (const char c : written) {
    if (c != '_' && c != '-') name += to_lower(c);
  }
  const std::string opposite = name.starts_with("no") ? name.substr(2) : "no" + name;
  for (const FollowedOption& followed : kFollowedOptions) {
    const bool is_opposite = is_one_of(opposite, followed.names);
    if (!is_opposite && !is_one_of(name, followed.names)) continue;
    // Two options share that flag, and the other may still be on.
    if (on || followed.option != ShellOption::inherit_traps)
      options.set(followed.option, on != (followed.inverted != is_opposite));
    return;
  }
  if (!is_one_of(name, kHarmlessOptions) && !is_one_of(opposite, kHarmlessOptions))
    options.set(ShellOption::unmodelled);
}

std::string_view option_with_letter(char letter) {
  for (const std::string_view entry : Split(kOptionLetters, '|')) {
    if (entry.front() == letter) return entry.substr(1);
  }
  return {};
}

bool is_option_cluster(const Word& word) {
  return word.known() && word.text.size() > 1 && contains("-+", word.text.front()) && !word.text.starts_with("--");
}

/// Applies the options at the start of `words` but for the letters in `ignored`, and returns the words after them.
std::span<const Word> apply_options(ShellOptions& options, std::span<const Word> words, std::string_view ignored) {
  while (!words.empty() && is_option_cluster(words.front())) {
    const std::string_view cluster = words.front().text;
    words = words.subspan(1);
    for (const char letter : cluster.substr(1)) {
      if (letter != 'o' && letter != 'O') {
        if (!contains(ignored, letter)) set_option(options, option_with_letter(letter), cluster.front() == '-');
      } else if (!words.empty()) {
        set_option(options, words.front().text, cluster.front() == '-');
        words = words.subspan(1);
      }
    }
  }
  return words;
}

}  // namespace

ShellOptions options_of_shell(ShellKind shell, std::span<const Word> argv) {
  ShellOptions options = initial_options(shell);
  std::span<const Word> words = argv.subspan(1);
  while (!words.empty() && words.front().text.starts_with("--") && !words.front().is("--")) words = words.subspan(1);
  apply_options(options, words, "cdilrs");
  return options;
}

Outcome run_set(Builtin& self) {
  if (self.in_zsh() && self.words().size() > 1 && self.words().front().is("-A|+A")) {
    self.state.assign(self.expansion(), self.words()[1].text, std::nullopt, true);
    return Outcome::success(&self.state);
  }
  const std::span<const Word> rest = apply_options(self.state.options, self.words(), "");
  const bool has_end_mark = !rest.empty() && rest.front().is("-|--");
  if (!rest.empty() && !(rest.size() == 1 && rest.front().is("-")))
    self.state.assign(self.expansion(), "@", rest.subspan(has_end_mark ? 1 : 0));
  return Outcome::success(&self.state);
}

Outcome run_shopt(Builtin& self) {
  const Arguments args = self.parsed({.options_end_at = 1});
  if (!args.has("-s|-u")) {
    if (self.context.captures) self.state.blur_output(self.arena());
    return Outcome::either(&self.state);
  }
  for (const Word& name : args.operands) set_option(self.state.options, name.text, args.has("-s"));
  return Outcome::either(&self.state);
}

Outcome run_setopt(Builtin& self) {
  for (const Word& name : self.words()) set_option(self.state.options, name.text, self.invocation.name == "setopt");
  return Outcome::either(&self.state);
}

}  // namespace argvet::flow

#include "programs/describers/windows.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "parse/escapes.hpp"
#include "parse/windows/commands.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "programs/describe.hpp"

// cmd and PowerShell. Each simple command in their text is launched, so that it gets its program's usual rules.
namespace argvet {
namespace {

/// Names in lower case, and the one that argvet knows them by. Many would else be taken for the Unix program.
using ShellNames = std::span<const std::pair<std::string_view, std::string_view>>;

constexpr std::pair<std::string_view, std::string_view> kCmdNames[] = {{"rd|rmdir", "rd"},
                                                                       {"del|erase", "del"},
                                                                       {"cd|chdir|pushd|popd", "Set-Location"},
                                                                       {"find", "findstr"},
                                                                       {"type", "Get-Content"}};
constexpr std::pair<std::string_view, std::string_view> kPowerShellNames[] = {
    {"remove-item|ri|rm|rmdir|rd|del|erase", "Remove-Item"},
    {"get-childitem|gci|ls|dir|get-item|gi", "Get-ChildItem"},
    {"set-location|sl|cd|chdir|push-location|pushd|pop-location|popd", "Set-Location"},
    {"get-content|gc|type", "Get-Content"},
    {"invoke-expression|iex", "Invoke-Expression"},
    {"write-host|write-output|write-warning|write-error|write-verbose|write", "echo"},
    {"cp", "Copy-Item"},
    {"mv", "Move-Item"},
    {"kill", "Stop-Process"}};

constexpr std::string_view kCmdlets =
    "Get-[A-Z]*|Set-[A-Z]*|New-[A-Z]*|Remove-[A-Z]*|Copy-[A-Z]*|Move-[A-Z]*|Test-[A-Z]*|Start-[A-Z]*|Stop-[A-Z]*|"
    "Invoke-[A-Z]*";

/// What stands for each item of a pipeline in a block.
bool is_piped_item(const windows::Argument& word) {
  return is_one_of(lower_case(word.text), "$_|$_.fullname|$psitem|$psitem.fullname");
}

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

class WindowsLauncher {
 public:
  WindowsLauncher(Call& call, const windows::Script& script, std::string_view text, ShellNames names,
                  std::string_view label)
      : call_(call), script_(script), names_(names), label_(label), shows_output_(text.find_first_of("|>=(") == npos) {}

  void launch_all() {
    for (const windows::Command& command : script_.commands) {
      call_.budget.spend(cost::kRecord + command.words.size(), call_.span);
      Word program = program_of(command);
      if (shows_output_ && program.is("Get-Content")) program = call_.literal("cat");
      List<Word> argv(call_.arena);
      if (program.is("Set-Location")) {
        change_directory(command);
        continue;
      }
      argv.add(program.is("Invoke-Expression") ? call_.argv.front() : program);
      if (program.is("Invoke-Expression")) argv.add(call_.literal("-Command"));
      // In `Get-ChildItem -Recurse a | Remove-Item`, the listing says what goes.
      const int origin = std::ranges::any_of(command.words, is_piped_item) ? command.outer_source : command.source;
      const windows::Command* source = origin >= 0 ? &script_.commands[static_cast<std::size_t>(origin)] : nullptr;
      const bool is_listed = program.is("Remove-Item") && source != nullptr && program_of(*source).is("Get-ChildItem");
      if (is_listed) add_arguments(*source, argv, false);
      add_arguments(command, argv, is_listed);
      call_.launches.add({.label = label_, .argv = argv.items(), .directory = directory_, .passes_input = false});
    }
  }

 private:
  Word word_for(const std::string& text, bool is_literal) const {
    const std::string_view kept = call_.arena.keep_text(text);
    return is_literal ? call_.literal(kept)
                      : unknown_word(call_.arena, *call_.unknown_output().leading_unknown(), kept, call_.span);
  }

  void add_arguments(const windows::Command& command, List<Word>& argv, bool without_item) const {
    call_.budget.spend(command.words.size(), call_.span);
    for (const windows::Argument& word : std::span(command.words).subspan(1)) {
      if (without_item && is_piped_item(word)) continue;
      argv.add(word_for(argv.items().front().is("cat") ? with_slashes(word.text) : word.text, word.is_literal));
    }
  }

  Word program_of(const windows::Command& command) const {
    const windows::Argument& first = command.words.front();
    std::string name = with_slashes(first.text);
    const std::string lower = lower_case(name);
    for (const auto& [spellings, known] : names_) {
      if (is_one_of(lower, spellings)) return call_.literal(known);
    }
    if (lower.ends_with(".exe") || lower.ends_with(".cmd") || lower.ends_with(".bat")) name.resize(name.size() - 4);
    // `$env:ProgramFiles\Git\git.exe` still names git.
    const std::string last(base_name(name));
    const bool names_file = !first.is_literal && last != name && last.find_first_of("$%(") == npos;
    return word_for(names_file ? last : name, first.is_literal || names_file);
  }

  /// Only a relative path can be followed from this side.
  void change_directory(const windows::Command& command) {
    const windows::Argument& target = command.words.back();
    const std::string path = with_slashes(target.text);
    const bool is_relative = command.words.size() > 1 && target.is_literal && path.find_first_of(":~") == npos &&
                             !path.starts_with('/') && !path.starts_with('-');
    const Word step = word_for(path, is_relative);
    directory_ = call_.arena.keep(
        is_relative && directory_ != nullptr ? join(call_.arena, std::array{*directory_, step}, "/") : step);
  }

  Call& call_;
  const windows::Script& script_;
  ShellNames names_;
  std::string_view label_;
  /// No pipe, redirection, assignment or expression takes what a command prints.
  bool shows_output_;
  const Word* directory_ = nullptr;
};

/// What follows `/c` or `/k`, which Git Bash spells `//c`; or else cmd's input.
std::string cmd_code(const Call& call) {
  const auto after_switch = [](const Word& word) -> std::optional<std::string_view> {
    const std::size_t letter = word.text.starts_with("//") ? 2 : 1;
    if (!word.text.starts_with('/') || word.text.size() <= letter || !contains("cCkK", word.text[letter]))
      return std::nullopt;
    return word.text.substr(letter + 1);
  };
  auto word = std::find_if(call.argv.begin() + 1, call.argv.end(),
                           [&](const Word& each) { return after_switch(each).has_value(); });
  if (word == call.argv.end()) return call.input != nullptr ? std::string(call.input->text) : "";
  std::string text(after_switch(*word).value_or(""));
  while (++word != call.argv.end()) {
    // Windows gets one line, in which an argument with a blank is quoted. cmd drops the quotes around the first.
    const bool is_path = word + 1 != call.argv.end() && lower_case(word->text).ends_with(".exe");
    const bool is_quoted = contains(word->text, ' ') && !contains(word->text, '"') && (!text.empty() || is_path);
    text += concat({text.empty() ? "" : " ", is_quoted ? "\"" : "", word->text, is_quoted ? "\"" : ""});
  }
  const bool is_wrapped = text.size() > 2 && text.front() == '"' && text.back() == '"' &&
                          !contains(lower_case(text.substr(0, text.find('"', 1))), ".exe");
  return is_wrapped ? text.substr(1, text.size() - 2) : text;
}

/// UTF-16 in base64. No character beyond ASCII is syntax.
Word decoded_command(Call& call, const Word& encoded) {
  if (!encoded.known()) return encoded;
  const std::string bytes = decode_base64(encoded.text, false);
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    text += bytes[at + 1] == 0 && bytes[at] != 0 && (bytes[at] & 0x80) == 0 ? bytes[at] : '_';
  return call.literal(call.arena.keep_text(text));
}

/// The code in PowerShell's arguments or on its input. Nothing if it runs a file.
std::optional<Code> powershell_code(Call& call) {
  std::span<const Word> words = call.argv.subspan(1);
  for (; !words.empty() && words.front().text.size() > 1 && contains("-/", words.front().text.front());
       words = words.subspan(1)) {
    const std::string_view written = words.front().text;
    const std::string name = lower_case(written.substr(written.starts_with("--") ? 2 : 1));
    const auto abbreviates = [&](std::string_view whole) { return !name.empty() && whole.starts_with(name); };
    if (abbreviates("command") || is_one_of(name, "cwa|commandwithargs")) {
      words = words.subspan(1);
      break;
    }
    if (words.size() == 1) return code_from_input(call, Language::windows_shell);
    if (abbreviates("file"))
      return words[1].is("-") ? std::optional(code_from_input(call, Language::windows_shell)) : std::nullopt;
    if (abbreviates("encodedcommand") || name == "ec")
      return Code{Language::windows_shell, Code::Form::argument, decoded_command(call, words[1])};
    const auto takes_value = [&](std::string_view whole) { return abbreviates(whole) && name != "i"; };
    if (is_one_of(name, "ep|wd|if|of") || takes_value("executionpolicy") || takes_value("windowstyle") ||
        takes_value("workingdirectory") || takes_value("inputformat") || takes_value("outputformat") ||
        takes_value("version") || takes_value("configurationname") || takes_value("settingsfile"))
      words = words.subspan(1);
  }
  if (words.empty() || words.front().is("-")) return code_from_input(call, Language::windows_shell);
  return Code{Language::windows_shell, Code::Form::argument, join(call.arena, words, " ")};
}

}  // namespace

std::span<const Word> windows_shell_for(Call& call, const Word& text) {
  const std::string_view code = trim(text.text);
  const std::string_view first = code.substr(0, code.find(' '));
  const auto argv = [&](std::string_view shell, std::string_view option) {
    return call.arena.keep_all(std::array{call.literal(shell), call.literal(option), text});
  };
  if (matches_one_of(first, kCmdlets) ||
      (matches_one_of(code, "if (*|foreach (*|try {*|$[a-zA-Z]* = *") &&
       matches_one_of(code, "*[ ({]Test-Path *|*[ ({]Get-[A-Z]*|*[ ({]Remove-[A-Z]*")))
    return argv("powershell", "-Command");
  // cmd knows no single quotes, and bash would drop the backslashes.
  const bool has_drive = glob_matches(R"(*[ "][a-zA-Z]:\\*)", code) && !contains(code, '\'');
  if (has_drive && is_one_of(lower_case(first), "cmd|cmd.exe|rd|rmdir|del|erase|robocopy|cd|if"))
    return argv("cmd", "/c");
  return {};
}

void describe_cmd(Call& call) {
  const std::string text = cmd_code(call);
  if (text.empty()) return;
  call.code.add(
      {.language = Language::windows_shell, .text = call.literal(call.arena.keep_text(text)), .is_read = true});
  WindowsLauncher(call, windows::parse_cmd(text, call.budget, call.span), text, kCmdNames, "cmd /c").launch_all();
}

void describe_powershell(Call& call) {
  std::optional<Code> code = powershell_code(call);
  if (!code || code->text.text.empty()) return;
  const windows::Script script = windows::parse_powershell(code->text.text, call.budget, call.span);
  code->is_read = !script.has_error;
  call.code.add(*code);
  WindowsLauncher(call, script, code->text.text, kPowerShellNames, call.arena.join({call.name, " -Command"}))
      .launch_all();
}

}  // namespace argvet

#include <algorithm>
#include <optional>

#include "programs/describe.hpp"

// The shell commands that an AppleScript starts.
namespace argvet {
namespace {

/// Reads as much of AppleScript as shows its strings, and the words before each.
class AppleScriptReader {
 public:
  AppleScriptReader(Call& call, const Word& script) : call_(call), script_(script) {}

  /// Returns whether every command that it starts was found.
  bool launch_commands() {
    bool is_whole = true;
    while (at_ < script_.text.size()) {
      if (take("do shell script") || take("do script") || take("write text") || take(".doShellScript(")) {
        is_whole = launch_command() && is_whole;
      } else if (take("--") || take("#")) {
        at_ = script_.text.find('\n', at_);
      } else if (!take_string()) {
        ++at_;
      }
    }
    return is_whole;
  }

 private:
  bool take(std::string_view words) {
    if (!equal_ignoring_case(script_.text.substr(std::min(at_, script_.text.size()), words.size()), words))
      return false;
    at_ += words.size();
    return true;
  }

  void skip(std::string_view characters) {
    at_ = std::min(script_.text.find_first_not_of(characters, at_), script_.text.size());
  }

  std::optional<Word> take_string() {
    if (!take("\"")) return std::nullopt;
    List<Word> pieces(call_.arena);
    std::size_t start = at_;
    const auto end_piece = [&] {
      call_.budget.spend(script_.parts.size(), call_.span);
      pieces.add(slice(call_.arena, script_, start, at_ - start));
    };
    for (; at_ < script_.text.size() && script_.text[at_] != '"'; ++at_) {
      if (script_.text[at_] != '\\' || at_ + 1 == script_.text.size()) continue;
      end_piece();
      start = ++at_;
      if (script_.text[at_] != 'n') continue;
      pieces.add(call_.literal("\n"));
      ++start;
    }
    end_piece();
    take("\"");
    return join(call_.arena, pieces.items(), "");
  }

  /// The command is strings and other values, joined by `&`.
  bool launch_command() {
    List<Word> pieces(call_.arena);
    bool has_text = false;
    do {
      skip(" \t(");
      const std::optional<Word> text = take_string();
      has_text = has_text || text;
      pieces.add(text ? *text : call_.unknown_output());
      if (!text) at_ = std::min(script_.text.find_first_of("&\n", at_), script_.text.size());
      skip(" \t)");
    } while (take("&"));
    if (has_text)
      call_.launches.add({.script = shell_code(join(call_.arena, pieces.items(), "")), .passes_input = false});
    return has_text;
  }

  Call& call_;
  const Word& script_;
  std::size_t at_ = 0;
};

}  // namespace

void describe_osascript(Call& call) {
  describe_other_interpreter(call);
  if (call.code.empty()) return;
  Code& script = call.code.back();
  call.budget.spend_on_text(script.text.text.size(), call.span);
  script.is_read = AppleScriptReader(call, script.text).launch_commands() && !call.launches.empty();
}

}  // namespace argvet

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "parse/windows/commands.hpp"

namespace argvet::windows {
namespace {

/// The built-in commands whose switches may follow without a blank, as in `rd/s/q`.
constexpr std::string_view kJoinsSwitches = "rd|rmdir|del|erase|cd|chdir";

/// How many words of an `if` come before its command.
std::size_t condition_length(std::span<const Argument> words) {
  std::size_t at = 1;
  const auto is = [&](std::size_t index, std::string_view choices) {
    return index < words.size() && is_one_of(lower_case(words[index].text), choices);
  };
  while (is(at, "/i|not")) ++at;
  if (is(at, "exist|defined|errorlevel")) return at + 2;
  return at + (is(at + 1, "==|equ|neq|lss|leq|gtr|geq") ? 3 : 1);
}

/// The command behind `if`, `for`, `call` and their kin.
std::span<const Argument> without_keywords(std::span<const Argument> words) {
  while (!words.empty()) {
    const std::string name = lower_case(words.front().text);
    std::size_t skipped = 1;
    if (name == "if") {
      skipped = condition_length(words);
    } else if (name == "for") {
      while (skipped < words.size() && !equal_ignoring_case(words[skipped].text, "do")) ++skipped;
    } else if (name == "start") {
      while (skipped < words.size() && (words[skipped].text.empty() || words[skipped].text.starts_with('/'))) ++skipped;
    } else if (!is_one_of(name, "call|do|else")) {
      break;
    }
    words = words.subspan(std::min(skipped, words.size()));
  }
  return words;
}

class CmdReader {
 public:
  Script read(std::string_view text, Budget& budget, Span where) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      budget.spend(c == '(' ? 1 + words_.size() : 1, where);
      if (c == '"') {
        is_quoted_ = !is_quoted_;
        if (!word_) word_.emplace();
      } else if (c == '\n' || (!is_quoted_ && contains("&|", c) && !(at > 0 && text[at - 1] == '>'))) {
        is_quoted_ = false;
        end_command();
      } else if (is_quoted_) {
        add(c);
      } else if (c == '^' && at + 1 < text.size()) {
        if (text[++at] != '\n') add(text[at]);
      } else {
        read_unquoted(c);
      }
    }
    end_command();
    return std::move(script_);
  }

 private:
  void read_unquoted(char c) {
    if (contains("<>", c)) {
      if (word_ && is_digits(word_->text)) word_.reset();
      end_word();
      is_redirection_ = true;
    } else if (c == '(' && !word_ && without_keywords(words_).empty()) {
      end_command();
      ++depth_;
    } else if (c == ')' && depth_ > 0) {
      end_command();
      --depth_;
    } else if (contains(" \t\r", c)) {
      end_word();
    } else if (c != '@' || word_) {
      add(c);
    }
  }

  void add(char c) {
    if (c == '/' && !is_quoted_ && word_ && !is_redirection_ && starts_switch()) end_word();
    if (!word_) word_.emplace();
    word_->text += c;
    // A `$` is what the calling shell left open.
    if (contains("%!$", c)) word_->is_literal = false;
  }

  bool starts_switch() const {
    const std::string_view text = word_->text;
    return (text.size() == 2 && text.front() == '/' && !words_.empty() &&
            is_one_of(lower_case(words_.back().text), "rd|rmdir|del|erase|/s|/q|/f")) ||
           (text.size() <= 5 && is_one_of(lower_case(text), kJoinsSwitches));
  }

  void end_word() {
    if (!word_) return;
    if (!std::exchange(is_redirection_, false)) words_.push_back(std::move(*word_));
    word_.reset();
  }

  void end_command() {
    end_word();
    const std::span<const Argument> words = without_keywords(words_);
    if (!words.empty() && !equal_ignoring_case(words.front().text, "rem") && !words.front().text.starts_with(':'))
      script_.commands.push_back({{words.begin(), words.end()}});
    words_.clear();
  }

  Script script_;
  std::vector<Argument> words_;
  std::optional<Argument> word_;
  bool is_quoted_ = false;
  bool is_redirection_ = false;
  int depth_ = 0;
};

}  // namespace

Script parse_cmd(std::string_view text, Budget& budget, Span where) { return CmdReader().read(text, budget, where); }

}  // namespace argvet::windows

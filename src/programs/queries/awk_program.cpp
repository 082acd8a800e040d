#include <algorithm>
#include <vector>

#include "programs/describe.hpp"
#include "programs/queries/text_scripts.hpp"

namespace argvet {
namespace {

/// After one of these, a `/` opens a regular expression and does not divide.
bool expects_operand(std::string_view token) {
  if (is_one_of(token, "print|printf|return|else|do|in|case")) return true;
  return !is_name_char(token.back()) && !contains(")]\".", token.back()) && !is_one_of(token, "++|--") &&
         (token.size() == 1 || token.front() != '/');
}

/// The length of the string or regular expression that `text` starts with.
std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text.front() || text[at] == '\n') return at + 1;
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '[' && text.front() == '/') {
      at = std::min(text.find_first_of("]\n", at + 2), text.size());
    }
  }
  return text.size();
}

/// The value of an expression that is only the string `token`, with `neighbour` on its other side.
Word value_of(std::string_view token, std::string_view neighbour, const Word& program, Call& call) {
  const bool is_string = token.size() >= 2 && token.starts_with('"') && !contains(token, '\\');
  if (!is_string || !contains(";{}()\n", neighbour)) return call.unknown_output();
  return slice(call.arena, program, offset_in(program.text, token) + 1, token.size() - 2);
}

}  // namespace

std::vector<std::string_view> awk_tokens(std::string_view text) {
  std::vector<std::string_view> tokens = {"\n"};
  while (!text.empty()) {
    std::size_t size = 1;
    if (text.front() == '#') {
      size = std::min(text.find('\n'), text.size());
    } else if (text.front() == '"' || (text.front() == '/' && expects_operand(tokens.back()))) {
      size = quoted_length(text);
    } else if (is_name_char(text.front())) {
      size = leading_name(text).size();
    } else if (contains("|| && |& >> >= <= == != !~ ++ -- \\\n", text.substr(0, 2)) &&
               !contains(text.substr(0, 2), ' ')) {
      size = std::min<std::size_t>(2, text.size());
    }
    const bool goes_on = text.front() == '\n' && tokens.back() == ",";
    if (!contains("# \t\\", text.front()) && !goes_on) tokens.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  // Looking ahead needs no bounds.
  tokens.insert(tokens.end(), 3, "\n");
  return tokens;
}

void describe_awk_program(const Word& program, Call& call) {
  const std::vector<std::string_view> tokens = awk_tokens(program.text);
  call.budget.spend(tokens.size(), program.span);
  const auto value_at = [&](std::size_t at, std::size_t neighbour) {
    return value_of(tokens[at], tokens[neighbour], program, call);
  };
  const auto run = [&](const Word& command) {
    call.launches.add({.script = shell_code(command), .passes_input = false});
  };
  // In a print statement, a `>` outside parentheses redirects.
  bool printing = false;
  int depth = 0;
  for (std::size_t at = 1; at + 3 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (contains(";}\n", token) || is_one_of(token, "print|printf")) {
      printing = token.size() > 1;
      depth = 0;
    }
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (token == "system" && tokens[at + 1] == "(") {
      run(value_at(at + 2, at + 3));
    } else if (token == "|" || token == "|&") {
      run(tokens[at + 1] == "getline" && at >= 2 ? value_at(at - 1, at - 2) : value_at(at + 1, at + 2));
    } else if (token == "@" && (is_one_of(tokens[at + 1], "load|include") || tokens[at + 2] == "(")) {
      // gawk loads a library or more code, or calls a function by a computed name.
      run(call.unknown_output());
    } else if (printing && depth == 0 && is_one_of(token, ">|>>")) {
      call.files.add({token == ">" ? Access::write : Access::edit, value_at(at + 1, at + 2)});
    }
  }
}

}  // namespace argvet

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "parse/tree_sitter.hpp"
#include "parse/windows/commands.hpp"

// The grammar finds the commands among PowerShell's statements and expressions. Their words are read here.
namespace argvet::windows {
namespace {

/// Where the string, comment or escape that starts at `at` ends. For any other character, right after it.
std::size_t end_of_quoting(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  const auto past = [&](std::string_view closer) {
    const std::size_t found = text.find(closer, at + 2);
    return found == npos ? text.size() : found + closer.size();
  };
  if (rest.starts_with("<#")) return past("#>");
  if (rest.starts_with("@'")) return past("\n'@");
  if (rest.starts_with("@\"")) return past("\n\"@");
  if (rest.front() == '#' && (at == 0 || contains(" \t\n;", text[at - 1])))
    return std::min(text.find('\n', at), text.size());
  if (rest.front() == '`') return std::min(at + 2, text.size());
  if (!contains("'\"", rest.front())) return at + 1;
  for (std::size_t end = at + 1; end < text.size(); ++end) {
    if (text[end] == rest.front()) return end + 1;
    if (text[end] == '`' && rest.front() == '"') ++end;
  }
  return text.size();
}

/// Where the bare word that starts at `at` ends.
std::size_t end_of_bare_word(std::string_view text, std::size_t at) {
  while (at < text.size() && !contains(" \t\r\n;|&(){},", text[at]))
    at = text.substr(at).starts_with("@{") ? std::min(text.find('}', at), text.size() - 1) + 1
                                           : end_of_quoting(text, at);
  return at;
}

/// Whether the grammar would stumble over this argument: `--`, `--a=b`, `-m"a b"`, `$HOME\a`, `HEAD@{1}`.
bool is_awkward(std::string_view word) {
  if (word.starts_with('$')) {
    std::size_t end = 1;
    while (end < word.size() && (is_name_char(word[end]) || word[end] == ':')) ++end;
    return end < word.size() && contains("\\/", word[end]);
  }
  if (word.starts_with("--")) return !word.starts_with("--$");
  if (word.starts_with('-')) return word.size() > 2 && is_letter(word[1]) && word.find_first_of("=\"'./\\") != npos;
  return is_letter(word.front()) && !contains(word, '$') && contains(word, "@{");
}

/// `text`, with letters in place of each awkward argument, and a blank for the comma after a bare word.
std::string with_plain_arguments(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = 0; at < text.size();) {
    const bool starts_word = at > 0 && contains(" \t", plain[at - 1]) && !contains("@#<'\"", text[at]);
    const std::size_t end = starts_word ? end_of_bare_word(text, at) : at;
    if (end > at && is_awkward(text.substr(at, end - at))) plain.replace(at, end - at, end - at, 'x');
    if (end > at && end < text.size() && text[end] == ',' && is_letter(text[at])) plain[end] = ' ';
    at = end > at ? end : end_of_quoting(text, at);
  }
  return plain;
}

void add_quoted(std::string_view quoted, Argument& word) {
  const bool expands = quoted.front() == '"';
  const std::size_t end = quoted.size() - (quoted.size() > 1 && quoted.back() == quoted.front() ? 1 : 0);
  for (std::size_t at = 1; at < end; ++at) {
    if (expands && quoted[at] == '$') word.is_literal = false;
    word.text += quoted[expands && quoted[at] == '`' && at + 1 < end ? ++at : at];
  }
}

/// The words of one command. The items of a list `a,b` are words of their own.
std::vector<Argument> words_in(std::string_view text) {
  std::vector<Argument> words;
  std::optional<Argument> word;
  bool is_redirection = false;
  const auto end_word = [&] {
    if (word && !std::exchange(is_redirection, false)) words.push_back(*word);
    word.reset();
  };
  int depth = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = end_of_quoting(text, at);
    const std::string_view piece = text.substr(at, end - at);
    const char c = piece.front();
    const bool is_comment = piece.size() > 1 && contains("#<", c);
    if (depth == 0 && (contains(" \t\r\n,", c) || is_comment || piece == "`\n" || piece == "`\r")) {
      end_word();
    } else if (depth == 0 && c == '>') {
      if (word && (is_digits(word->text) || word->text == "*")) word.reset();
      end_word();
      is_redirection = true;
    } else {
      Argument& current = word ? *word : word.emplace();
      depth += static_cast<int>(contains("({", c)) - static_cast<int>(depth > 0 && contains(")}", c));
      if (contains("$({", c) || (c == '@' && current.text.empty())) current.is_literal = false;
      if (depth > 0 || !contains("'\"`", c)) {
        current.text += piece;
      } else if (c == '`') {
        current.text += piece.substr(1);
      } else {
        // A doubled quote stands for one.
        if (at > 0 && text[at - 1] == c) current.text += c;
        add_quoted(piece, current);
      }
    }
  }
  end_word();
  return words;
}

/// The command that `text` starts with. The grammar ends it too early at some lists, such as `a, b`.
std::string_view first_command(std::string_view text) {
  if (text.empty()) return text;
  std::size_t end = end_of_quoting(text, 0);
  for (int depth = 0; end < text.size(); end = end_of_quoting(text, end)) {
    const char c = text[end];
    if (depth == 0 && contains(";|&)}\n", c) &&
        !contains(">,`", text[end - (text[end - 1] == '\r' && end > 1 ? 2 : 1)]))
      break;
    depth += static_cast<int>(contains("({", c)) - static_cast<int>(depth > 0 && contains(")}", c));
  }
  return text.substr(0, end);
}

/// `[IO.Directory]::Delete(path, $true)` or `$folder.Delete($true)`, as the cmdlet that does the same.
std::optional<Command> removal_by_method(std::string_view call) {
  const std::string lower = lower_case(call);
  if (lower == "$_.delete()") return Command{{{"Remove-Item"}, {"$_", false}}};
  if (lower.ends_with(".delete($true)"))
    return Command{{{"Remove-Item"}, {"-Recurse"}, {std::string(call.substr(0, call.rfind('.'))), false}}};
  const std::size_t open = call.find('(');
  if (open == npos || !lower_case(call.substr(0, open)).ends_with("io.directory]::delete")) return std::nullopt;
  const std::vector<Argument> arguments = words_in(call.substr(open + 1, call.size() - open - 2));
  if (arguments.size() != 2 || equal_ignoring_case(arguments.back().text, "$false")) return std::nullopt;
  return Command{{{"Remove-Item"}, {"-Recurse"}, arguments.front()}};
}

/// Returns whether the text fits the grammar.
bool add_commands(std::string_view text, Budget& budget, Span where, std::vector<Command>& commands) {
  const std::string plain = with_plain_arguments(text) + '\n';
  const ConcreteTree tree(Grammar::powershell, plain, budget, where);
  struct Pipeline {
    std::size_t end;
    int source;
  };
  std::vector<Pipeline> open;
  TreeCursor cursor(tree.root());
  do {
    const TSNode node = cursor.node();
    const std::string_view type = ts_node_type(node);
    const std::size_t start = std::min<std::size_t>(ts_node_start_byte(node), text.size());
    const std::string_view source = text.substr(start, ts_node_end_byte(node) - start);
    while (!open.empty() && open.back().end <= start) open.pop_back();
    if (type == "pipeline_chain") open.push_back({start + source.size(), -1});
    if (type != "command" && type != "invokation_expression") continue;
    const int outer_source = open.size() > 1 ? open[open.size() - 2].source : -1;
    if (type != "command") {
      budget.spend(source.size(), where);
      if (std::optional<Command> removal = removal_by_method(source))
        commands.emplace_back(std::move(*removal)).outer_source = outer_source;
      continue;
    }
    const std::string_view whole = first_command(text.substr(start));
    budget.spend(whole.size(), where);
    const bool has_operator = source.starts_with('&') || source.starts_with(". ");
    Command command{words_in(whole.substr(has_operator ? 1 : 0)), open.empty() ? -1 : open.back().source, outer_source};
    if (command.words.empty()) continue;
    if (!open.empty() && command.source < 0) open.back().source = static_cast<int>(commands.size());
    commands.push_back(std::move(command));
  } while (cursor.to_next(true));
  return !ts_node_has_error(tree.root());
}

}  // namespace

Script parse_powershell(std::string_view text, Budget& budget, Span where) {
  Script script;
  if (add_commands(text, budget, where, script.commands)) return script;
  // An error may swallow what follows it, so each statement gets a try of its own.
  script.has_error = true;
  for (std::size_t start = 0, at = 0; start < text.size(); start = ++at) {
    while (at < text.size() && !contains(";\n{}", text[at])) at = end_of_quoting(text, at);
    const std::string_view statement = trim(text.substr(start, at - start));
    if (!statement.empty() && statement.size() < trim(text).size())
      add_commands(statement, budget, where, script.commands);
  }
  return script;
}

}  // namespace argvet::windows

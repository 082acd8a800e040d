#include "front/hook/foreign_tools.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/uri.hpp"
#include "parse/parse.hpp"
#include "paths/glob.hpp"

namespace argvet {
namespace {

/// No spec describes it, so it may write anything where it runs.
constexpr std::string_view kUnknownTool = "mcp-tool";

/// Words in a tool's name by which its arguments are text to look up or to keep, and are not run.
constexpr std::string_view kTextToolWords =
    "search|find|grep|lookup|docs|documentation|ask|explain|validate|lint|format|analyze|analyse|suggest|translate|"
    "think|memory|note|comment|issue|message|history";
constexpr std::string_view kShellToolWords = "shell|bash|sh|zsh|terminal|ssh|tmux";
constexpr std::string_view kRunningWords = "run|exec|execute|start";
constexpr std::string_view kDatabaseToolWords =
    "sql|db|database|postgres|postgresql|pg|mysql|mariadb|sqlite|mssql|duckdb|bigquery|snowflake|clickhouse|"
    "migration|statement";
constexpr std::string_view kSqlVerbs =
    "select|insert|update|delete|drop|truncate|alter|create|with|begin|start|merge|do|set|use";
/// The keys are in lower case, and without `_` and `-`.
constexpr std::string_view kCommandKeys =
    "command|commands|cmd|commandline|commandstring|shellcommand|bashcommand|clicommand";
/// A tool that is named after one of these, and takes only arguments, runs it.
constexpr std::string_view kWrappedPrograms = "git|gh|kubectl|helm|gcloud|aws|az|docker|terraform";
constexpr std::string_view kCodeKeys = "script|code|input|text|keys";
constexpr std::size_t kMostNamingArguments = 4;
constexpr std::size_t kMostNameBytes = 80;

/// The words of `mcp__db__runQuery`, in lower case.
std::vector<std::string> words_of_tool_name(std::string_view name) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_word = is_letter(name[at]) || is_digit(name[at]);
    const bool is_hump = at > 0 && to_lower(name[at]) != name[at] && to_lower(name[at - 1]) == name[at - 1];
    if ((!is_word || is_hump) && !words.back().empty()) words.emplace_back();
    if (is_word) words.back() += to_lower(name[at]);
  }
  return words;
}

bool is_bash_syntax(std::string_view text) {
  try {
    Arena arena;
    Budget budget;
    parse(text, arena, budget);
    return true;
  } catch (const Unreadable&) {
    return false;
  }
}

bool starts_like_sql(std::string_view text) {
  text = trim(text);
  if (text.starts_with("--") || text.starts_with("/*")) return true;
  const std::size_t end = text.find_first_of(" \t\r\n;");
  return end != npos && is_one_of(lower_case(text.substr(0, end)), kSqlVerbs);
}

/// Whether it is a phrase such as "drop table syntax in postgres", which has more words than the statement takes.
bool reads_like_phrase(std::string_view text) {
  constexpr std::string_view kKeywords =
      "drop|truncate|delete|from|table|database|schema|view|if|exists|only|cascade|restart|identity";
  if (!std::ranges::all_of(text, [](char c) { return is_letter(c) || contains(" ?", c); })) return false;
  const std::string lower = lower_case(text);
  std::size_t others = 0;
  for (const std::string_view word : Split(lower, ' ')) others += is_one_of(word, kKeywords) ? 0 : 1;
  return others > 1 && !lower.starts_with("alter ");
}

class UnknownToolCall {
 public:
  explicit UnknownToolCall(const Payload& payload) : name_(payload.tool_name), words_(words_of_tool_name(name_)) {
    for (const auto& [key, value] : payload.tool_arguments) {
      std::string plain = lower_case(key);
      std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
      arguments_.push_back({std::move(plain), value});
    }
    // Where the name does not set the server's part apart, all of it counts.
    const std::size_t separator = name_.rfind("__");
    own_name_ = separator == npos ? name_ : name_.substr(separator + 2);
  }

  std::string command() const {
    std::string text = name_as_command() + paths_line();
    const auto is_text_word = [](const std::string& word) { return is_one_of(word, kTextToolWords); };
    if (std::ranges::any_of(words_of_tool_name(own_name_), is_text_word) && !is_named(kRunningWords)) return text;
    std::vector<std::string_view> argv;
    for (const auto& [key, value] : arguments_) {
      if (text.size() > Limits().text_bytes) break;
      if (is_sql(key, value)) {
        text += concat({"\n", sql_client(), " ", single_quoted(value)});
      } else if (is_one_of(key, "command|cmd") && is_named("redis|valkey")) {
        text += concat({"\nredis-cli <<< ", single_quoted(value)});
      } else if (is_one_of(key, "command|query|script|code") && is_named("mongo|mongodb|mongosh") &&
                 value.starts_with("db.")) {
        text += concat({"\nmongosh --eval ", single_quoted(value)});
      } else if (is_one_of(key, "command|cmd|argv") ||
                 (is_one_of(key, "program|executable") && is_named(kRunningWords))) {
        argv.push_back(value);
      } else if (is_one_of(key, kCommandKeys) || (is_one_of(key, kCodeKeys) && takes_shell_code(key))) {
        text += shell_line(std::string(value));
      }
    }
    return text + (argv.empty() ? wrapped_program_line() : shell_lines_for(argv));
  }

 private:
  struct Argument {
    std::string key;
    std::string_view value;
  };

  bool is_named(std::string_view choices) const {
    return std::ranges::any_of(words_, [&](const std::string& word) { return is_one_of(word, choices); });
  }

  std::string_view value_of(std::string_view keys) const {
    const auto found =
        std::ranges::find_if(arguments_, [&](const Argument& each) { return is_one_of(each.key, keys); });
    return found == arguments_.end() ? std::string_view{} : found->value;
  }

  /// The files that it names are saved, as those among an unknown program's words are.
  std::string paths_line() const {
    std::string words;
    for (const Argument& argument : arguments_) {
      const std::string value = path_of_uri(argument.value);
      const bool is_path = value.starts_with('/') || value.starts_with("../") || value.starts_with("~/");
      if (is_path && value.size() < 1024 && value.find_first_of({"\n\0", 2}) == npos && words.size() < 8192)
        words += value.starts_with('~') ? " --path=\"$HOME\"" + single_quoted(value.substr(1))
                                        : " --path=" + single_quoted(value);
    }
    return words.empty() ? "" : concat({"\n", kUnknownTool, words});
  }

  /// With the arguments that say what it acts on, so that an allowance holds for that alone.
  std::string name_as_command() const {
    std::string text(kUnknownTool);
    // In `mcp__volumes__delete` the server's name is the object.
    const bool is_lone_verb = words_of_tool_name(own_name_).size() == 1 && words_.size() > 1;
    if (is_lone_verb) text += " " + single_quoted(words_[words_.size() - 2]);
    std::string own(own_name_);
    std::ranges::replace_if(
        own, [](char c) { return !is_name_char(c); }, '_');
    text += " " + single_quoted(own);
    if (const std::string_view action = value_of("action|operation"); action.size() < kMostNameBytes && is_name(action))
      text += " " + single_quoted(action);
    // `delete_resource` is told of what kind.
    const std::string_view kind = value_of("kind|resourcetype");
    if (is_named("delete") && is_named("resource|resources|kubectl") && kind.size() < kMostNameBytes && is_name(kind))
      text = concat({kUnknownTool, " delete ", contains(lower_case(kind), "volume") ? "volume" : kind});
    std::size_t count = 0;
    for (const auto& [key, value] : arguments_) {
      if (matches_one_of(key, "id|ids|name|*id|*name|table|bucket|database") && value.size() < kMostNameBytes &&
          !contains(value, '\0') && is_name(key) && ++count <= kMostNamingArguments)
        text += " " + single_quoted(concat({key, "=", value}));
    }
    return text;
  }

  bool is_sql(std::string_view key, std::string_view value) const {
    if (matches_one_of(key, "sql|sql*query|sql*statement*|sqltext|sqlscript|rawsql|ddl")) return true;
    if (!is_one_of(key, "query|queries|q|statement|statements|input|command|script|code") || !starts_like_sql(value))
      return false;
    if (is_named(kDatabaseToolWords)) return true;
    const bool may_run = is_named("query") || key.starts_with("statement") ||
                         (is_named(kRunningWords) && !is_one_of(key, "command|script|code"));
    return may_run && !reads_like_phrase(value);
  }

  std::string_view sql_client() const {
    return is_named("mysql|mariadb|planetscale") ? "mysql -e" : is_named("mssql|sqlserver") ? "sqlcmd -Q" : "psql -c";
  }

  bool is_powershell() const {
    return is_named("powershell|pwsh") || is_one_of(lower_case(value_of("language|shell")), "powershell|pwsh");
  }

  bool takes_shell_code(std::string_view key) const {
    const std::string language = lower_case(value_of("language|lang|interpreter"));
    if (is_powershell() || !language.empty()) return is_powershell() || is_one_of(language, kShellToolWords);
    return is_named(kShellToolWords) ||
           (key == "script" && is_named(kRunningWords) && !is_named("browser|page|js|python"));
  }

  std::string wrapped_program_line() const {
    const auto program = std::find_if(words_.rbegin(), words_.rend(),
                                      [](const std::string& word) { return is_one_of(word, kWrappedPrograms); });
    std::vector<std::string_view> values;
    for (const auto& [key, value] : arguments_) {
      if (is_one_of(key, "args|arguments")) values.push_back(value);
    }
    if (program == words_.rend() || values.empty()) return {};
    std::string code = *program;
    for (const std::string_view value : values)
      code += " " + (values.size() == 1 ? std::string(value) : single_quoted(value));
    return shell_line(code);
  }

  /// Several values under one key are an argv, or the commands of a batch.
  std::string shell_lines_for(const std::vector<std::string_view>& values) const {
    if (values.empty()) return {};
    const bool is_argv = !contains(values.front(), ' ');
    std::string lines;
    std::string code(values.front());
    for (const std::string_view value : std::span(values).subspan(1)) {
      if (is_argv) {
        code += " " + single_quoted(value);
      } else {
        lines += shell_line(std::string(value));
      }
    }
    for (const auto& [key, value] : arguments_) {
      if (is_one_of(key, "args|arguments")) code += " " + single_quoted(value);
    }
    return shell_line(code) + lines;
  }

  /// Unless the tool is plainly a shell, a text that is no shell code was not meant as that.
  std::string shell_line(const std::string& code) const {
    if (is_powershell()) return "\npwsh -Command " + single_quoted(code);
    if (!is_named(kShellToolWords) && !is_bash_syntax(code)) return {};
    const std::string_view host = value_of("host|hostname|container|containerid|pod|podname|sandboxid");
    if (is_named("ssh|remote|sandbox") || !host.empty())
      return concat({"\nssh -- ", single_quoted(host.empty() ? "remote" : host), " ", single_quoted(code)});
    const std::string_view directory = value_of("cwd|workdir|workingdirectory|workingdir|directory");
    if (directory.empty()) return "\nbash -c " + single_quoted(code);
    const bool is_in_home = directory == "~" || directory.starts_with("~/");
    return concat({"\nenv -C ", is_in_home ? "\"$HOME\"" : "", single_quoted(directory.substr(is_in_home ? 1 : 0)),
                   " bash -c ", single_quoted(code)});
  }

  std::string_view name_;
  std::string_view own_name_;
  std::vector<std::string> words_;
  std::vector<Argument> arguments_;
};

}  // namespace

void add_foreign_tools_command(Payload& payload) {
  if (payload.tool == ToolKind::unknown) payload.command = UnknownToolCall(payload).command();
  if (payload.tool == ToolKind::powershell && payload.command)
    payload.command = "pwsh -Command " + single_quoted(*payload.command);
}

}  // namespace argvet

#include <algorithm>

#include "base/text.hpp"
#include "parse/tasks/task.hpp"
#include "paths/glob.hpp"

// The commands of a Dockerfile, as Docker's reference describes the format.
namespace argvet::tasks {
namespace {

class DockerfileReader {
 public:
  DockerfileReader(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  std::vector<Step> read() {
    budget_.spend_on_text(text_.size() * 4, {});
    read_directives();
    while (at_ < text_.size()) read_instruction(next_instruction());
    for (Step& step : steps_) step.directory = unknown_value();
    return std::move(steps_);
  }

 private:
  struct HereDocument {
    Span opener;
    std::string_view end_word;
    bool strips_tabs;
  };

  std::string_view view(Span span) const { return span.of(text_); }

  Span next_line() {
    const Span line = line_from(text_, at_);
    at_ = std::min(line.end + 1, text_.size());
    return line;
  }

  void read_directives() {
    for (const std::string_view line : Split(text_, '\n')) {
      if (!matches_one_of(line, "#*=*")) return;
      if (matches_one_of(lower_case(trim(line.substr(1))), "escape*=*`")) escape_ = '`';
    }
  }

  /// Continued lines are joined with nothing between them, and comments and blank lines among them are dropped.
  MappedText next_instruction() {
    MappedText instruction;
    while (at_ < text_.size()) {
      const Span line = next_line();
      const std::string_view content = trim(view(line));
      if (content.empty() || content.starts_with('#')) continue;
      const bool continues = content.ends_with(escape_);
      instruction.copy(text_, {line.start, continues ? line.start + view(line).rfind(escape_) : line.end});
      if (!continues) break;
    }
    return instruction;
  }

  /// Takes the first word off `rest`, with the options that follow it.
  static std::string take_keyword(std::string_view& rest) {
    const auto take_word = [&] {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
      rest = trim(rest.substr(word.size()));
      return word;
    };
    std::string keyword = lower_case(take_word());
    while (rest.starts_with("--")) take_word();
    return keyword;
  }

  /// Those of the unquoted words that start with `<<`.
  static std::vector<HereDocument> here_documents_in(std::string_view command) {
    std::vector<HereDocument> found;
    for (std::size_t at = 0; (at = find_unquoted(command, "<", at)) != npos; ++at) {
      if (!command.substr(at).starts_with("<<") || (at > 0 && !contains(" \t0", command[at - 1]))) continue;
      const Span opener{at, std::min(command.find_first_of(" \t", at), command.size())};
      std::string_view word = command.substr(at + 2, opener.size() - 2);
      const bool strips_tabs = word.starts_with('-');
      word = trim_start(word, "-\"'");
      word = word.substr(0, word.find_first_of("\"'"));
      if (!word.empty() && !contains(word, '<')) found.push_back({opener, word, strips_tabs});
      at = opener.end - 1;
    }
    return found;
  }

  /// Reads through the line that ends it, and returns what stands before that line.
  Span read_body(const HereDocument& document) {
    Span body{at_, at_};
    for (; at_ < text_.size(); body.end = at_) {
      const std::string_view line = view(next_line());
      if ((document.strips_tabs ? trim(line) : line) == document.end_word) break;
    }
    return body;
  }

  /// The exec form, `["rm", "-r", "x"]`, as a command of quoted words. Empty for anything else.
  MappedText from_exec_form(const MappedText& arguments) {
    MappedText command;
    if (!arguments.text.starts_with('[')) return command;
    try {
      const DataNode words = read_json(arguments.text, budget_);
      for (const DataNode& word : words.items) {
        const Span inside = word.scalar.origin_of({0, word.text().size()});
        const Span origin = word.text().empty() ? Span{0, 0} : Span{inside.start - (inside.start > 0), inside.end + 1};
        command.append(single_quoted(word.text()), arguments.origin_of(origin));
        command.append_made_up(" ");
      }
    } catch (const Unreadable& error) {
      if (error.rule != Unreadable::kUnparsable) throw;
    }
    return command;
  }

  void read_instruction(const MappedText& instruction) {
    std::string_view rest = trim(instruction.text);
    std::string keyword = take_keyword(rest);
    if (is_one_of(keyword, "onbuild|healthcheck")) keyword = take_keyword(rest);
    if (rest.empty()) return;
    const auto start = offset_in(instruction.text, rest);
    MappedText command;
    command.copy(instruction, {start, start + rest.size()});
    if (keyword == "from") has_shell_ = true;
    if (keyword == "shell") has_shell_ = starts_a_shell(*Split(rest.substr(rest.find('"') + 1), '"'));
    const bool runs = is_one_of(keyword, "run|cmd|entrypoint");
    if (MappedText words = runs ? from_exec_form(command) : MappedText(); !words.text.empty()) {
      steps_.push_back({std::move(words)});
      return;
    }
    const bool is_shell = !is_one_of(keyword, "run|copy|add") || add_here_documents(rest, command);
    if (runs && has_shell_ && is_shell) steps_.push_back({std::move(command)});
  }

  /// A here-document with no command is itself the script. Returns false if that is not for a shell.
  bool add_here_documents(std::string_view arguments, MappedText& command) {
    const std::vector<HereDocument> documents = here_documents_in(arguments);
    if (documents.empty()) return true;
    if (documents.front().opener.size() == arguments.size()) {
      const Span body = read_body(documents.front());
      (command = {}).copy(text_, body);
      return !view(body).starts_with("#!") || starts_a_shell(*Split(view(body).substr(2), '\n'));
    }
    const std::size_t start = at_;
    for (const HereDocument& document : documents) read_body(document);
    command.append_made_up("\n");
    command.copy(text_, {start, at_});
    return true;
  }

  std::string_view text_;
  Budget& budget_;
  std::size_t at_ = 0;
  char escape_ = '\\';
  /// No `SHELL` instruction has chosen another language.
  bool has_shell_ = true;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> steps_in_dockerfile(const std::string& path, Project& project) {
  return DockerfileReader(project.read(path).value_or(""), project.budget).read();
}

}  // namespace argvet::tasks

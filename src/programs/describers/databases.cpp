#include "programs/describe.hpp"

// Database clients. Whatever they send to the database is `Language::sql` code; the rules know each one's dialect.
namespace argvet {
namespace {

/// Follows the lines that the client itself acts on: those that read a file, and those that start a shell.
void follow_client_commands(Call& call, const Word& text) {
  call.budget.spend_on_text(text.text.size(), call.span);
  for (const std::string_view whole_line : Split(text.text, '\n')) {
    const std::string_view line = trim(whole_line);
    const std::string_view command = line.substr(0, line.find(' '));
    const bool includes = is_one_of(command, R"(\i|\ir|\include|\.|source|SOURCE|.read|:r)");
    if (command.size() == line.size() || (!includes && !is_one_of(command, R"(\!|.shell|.system)"))) continue;
    call.budget.spend(text.parts.size(), call.span);
    std::string_view rest = trim(line.substr(command.size()));
    if (includes && rest.ends_with(';')) rest.remove_suffix(1);
    const Word operand = slice(call.arena, text, rest);
    if (!includes) {
      call.launches.add({.script = shell_code(operand), .passes_input = false});
    } else if (const std::span<const Word> paths = split_quoted(call.arena, operand); paths.size() == 1) {
      call.code.add(code_from_file(Language::sql, paths.front()));
    }
  }
}

void add_text(Call& call, const Word& text, Code::Form form = Code::Form::argument) {
  call.code.add({Language::sql, form, text});
  follow_client_commands(call, text);
}

/// Each file of `cat a.sql b.sql |` is code of its own, since flow reads only whole files.
void add_input(Call& call) {
  if (call.input == nullptr) return;
  const std::span<const Part> parts = call.input->parts;
  std::size_t start = 0;
  const auto add_up_to = [&](std::size_t end) {
    if (start == end) return;
    add_text(call, word_of(call.arena, parts.subspan(start, end - start), call.input->span), Code::Form::input);
    start = end;
  };
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const bool is_file = parts[at].unknown != nullptr && parts[at].unknown->source == Unknown::Source::file;
    // After other text on its line, a file is a value within a statement.
    if (!is_file || (at > start && !parts[at - 1].text.ends_with('\n'))) continue;
    add_up_to(at);
    add_up_to(at + 1);
  }
  add_up_to(parts.size());
}

void add_options(Call& call, std::string_view text_options, std::string_view file_options) {
  for (const Option& option : call.args.options) {
    if (option.value == nullptr) continue;
    if (is_one_of(option.name, text_options)) add_text(call, *option.value);
    if (is_one_of(option.name, file_options)) call.code.add(code_from_file(Language::sql, *option.value));
  }
}

/// Statements come from these options, or else from standard input.
void add_options_or_input(Call& call, std::string_view text_options, std::string_view file_options = {}) {
  add_options(call, text_options, file_options);
  if (call.code.empty()) add_input(call);
}

/// Statements come from the operands from `first`, or else from standard input.
void add_operands(Call& call, std::size_t first) {
  for (const Word& text : call.args.operands_from(first)) add_text(call, text);
  if (call.args.operands.size() <= first) add_input(call);
}

/// What `rails runner`, `manage.py shell` and `artisan tinker` are given to run.
void add_console_code(Call& call) {
  const Word* code = call.args.value("-c|--command|--execute");
  if (call.args.operand_is(0, "runner|r") && call.args.operands.size() > 1 && !call.args.operand_is(1, "-")) {
    code = &call.args.operands[1];
    if (code->text.ends_with(".rb")) return;
  }
  if (code != nullptr) {
    call.code.add({Language::other, Code::Form::argument, *code});
  } else if (call.input != nullptr) {
    call.code.add(code_from_input(call, Language::other));
  }
}

}  // namespace

void describe_clickhouse(Call& call) {
  if (call.args.operand_is(0, "local")) return;
  for (const Word& operand : call.args.operands) {
    if (contains(operand.text, ' ')) add_text(call, operand);
  }
  add_options_or_input(call, "-q|--query", "--queries-file");
}

/// The first operand is the database's file, which is the one file that it is said to read.
void describe_embedded_database(Call& call) {
  if (!call.args.operands.empty()) {
    const Word& name = call.args.operands.front();
    const std::optional<Word> address = after_prefix(call.arena, name, "file:");
    const Word path = address ? slice(call.arena, *address, 0, address->text.find('?')) : name;
    if (!path.text.starts_with(":memory:") && !contains(name.text, "mode=memory") && !contains(name.text, "mode=ro"))
      call.files.add({Access::read, path});
  }
  add_options(call, "--cmd|--c|--s|--e|--execute", "--init|--f");
  add_operands(call, 1);
}

void describe_sqlite_utils(Call& call) {
  const std::size_t file = call.args.operand_is(0, "query") ? 1 : 0;
  if (call.args.operands.size() != file + 2 || (file == 0 && !contains(call.args.operands.front().text, '.'))) return;
  call.files.add({Access::read, call.args.operands[file]});
  add_operands(call, file + 1);
}

void describe_mongosh(Call& call) {
  add_options(call, "--eval", "-f|--file");
  for (const Word& operand : call.args.operands) {
    if (operand.text.ends_with(".js") || operand.text.ends_with(".mongodb"))
      call.code.add(code_from_file(Language::sql, operand));
  }
  if (call.code.empty()) add_input(call);
}

/// For the tools of frameworks and hosts, one of whose commands is a client.
void describe_client_command(Call& call) {
  const Arguments& args = call.args;
  if (args.operand_is(0, "runner|r|console|c|shell|shell_plus|tinker")) {
    add_console_code(call);
  } else if (args.operand_is(0, "db") && args.operand_is(1, "query")) {
    add_options(call, {}, "-f|--file");
    add_operands(call, 2);
  } else if (args.operand_is(0, "dbshell|dbconsole") && args.operand_is(1, "-c|-e")) {
    add_operands(call, 2);
  } else if (args.operand_is(0, "dbshell|dbconsole") ||
             (args.operand_is(0, "db") && (args.operands.size() == 1 || args.operand_is(1, "execute")))) {
    add_options_or_input(call, {}, "--file");
  }
}

void add_statements(Call& call, const Word& text, Code::Form form) {
  form == Code::Form::input ? add_input(call) : add_text(call, text);
}

}  // namespace argvet

#include "programs/catalog.hpp"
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
    const Word operand = slice(call.arena, text, static_cast<std::size_t>(rest.data() - text.text.data()), rest.size());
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
void add_statements(Call& call, std::string_view text_options, std::string_view file_options = {}) {
  add_options(call, text_options, file_options);
  if (call.code.empty()) add_input(call);
}

/// Statements come from the operands from `first`, or else from standard input.
void add_operands(Call& call, std::size_t first) {
  for (const Word& text : call.args.operands_from(first)) add_text(call, text);
  if (call.args.operands.size() <= first) add_input(call);
}

void describe_psql(Call& call) { add_statements(call, "-c|--command", "-f|--file"); }
void describe_mysql(Call& call) {
  add_statements(call, "-e|--execute", "--file");
  add_options(call, "--init-command", {});
}
void describe_clickhouse(Call& call) {
  if (call.args.operand_is(0, "local")) return;
  for (const Word& operand : call.args.operands) {
    if (contains(operand.text, ' ')) add_text(call, operand);
  }
  add_statements(call, "-q|--query", "--queries-file");
}
void describe_sqlcmd(Call& call) { add_statements(call, "-q|-Q|--query", "-i|--input-file"); }
void describe_snowsql(Call& call) { add_statements(call, "-q|--query", "-f|--filename"); }
void describe_executor(Call& call) { add_statements(call, "-e|--execute", "-f|--file"); }

void describe_cypher_shell(Call& call) {
  add_options(call, {}, "-f|--file");
  add_operands(call, 0);
}

/// The first operand is the database's file, which is the one file that it is said to read.
void describe_embedded(Call& call) {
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

void describe_redis(Call& call) {
  if (call.args.operands.empty()) add_input(call);
}

void describe_turso(Call& call) {
  if (call.args.operand_is(0, "db") && call.args.operand_is(1, "shell")) add_operands(call, 3);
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
    add_statements(call, {}, "--file");
  }
}

constexpr std::string_view kPostgresValues =
    "-d|--dbname|-h|--host|-p|--port|-U|--username|--maintenance-db|-E|-O|--owner|-T|--template";

constexpr Program kDatabases[] = {
    {"psql|pgcli|usql|ysqlsh",
     {"-c|--command|-d|--dbname|-f|--file|-F|--field-separator|-h|--host|-L|--log-file|-o|--output|-p|--port|-P|--pset|"
      "-R|--record-separator|-T|--table-attr|-U|--username|-v|--set|--variable"},
     describe_psql},
    {"dropdb", {kPostgresValues}},
    {"createdb", {kPostgresValues}},
    {"pg_restore",
     {"-d|--dbname|-f|--file|-F|--format|-h|--host|-j|--jobs|-L|-n|-N|-p|--port|-t|--table|-U|--username"}},
    {"mysql|mariadb|mycli|mysqlsh",
     {.valued = "-D|--database|-e|--execute|--file|-h|--host|-P|--port|-S|--socket|-u|--user|--uri|--init-command",
      .attached = "-p"},
     describe_mysql},
    {"mysqladmin|mariadb-admin", {.valued = "-h|--host|-P|--port|-S|--socket|-u|--user|-i|-c", .attached = "-p"}},
    {"sqlite3|sqlite|duckdb|litecli|sqlcipher",
     {.valued = "--cmd|--init|--c|--s|--f|--e|--execute|--separator|--newline|--nullvalue|--vfs|--mmap|--maxsize|"
                "--storage-version",
      .single_dash = true},
     describe_embedded},
    {"sqlite-utils", {}, describe_sqlite_utils},
    {"clickhouse|clickhouse-client",
     {"-q|--query|--queries-file|-d|--database|-h|--host|--port|-u|--user|-f|--format|-C|--config-file"},
     describe_clickhouse},
    {"sqlcmd|osql", {"-q|-Q|--query|-i|--input-file|-d|-H|-h|-l|-o|-P|-s|-S|-t|-U|-v|-w"}, describe_sqlcmd},
    {"snowsql|snow", {"-q|--query|-f|--filename|-a|-c|-d|--dbname|-o|-r|-s|-u|-w"}, describe_snowsql},
    {"cqlsh|cockroach|trino|presto|beeline|hive|spark-sql",
     {"-e|--execute|-f|--file|-d|--database|-k|-p|-u|--user|--host|--url|--server"},
     describe_executor},
    {"influx", {.valued = "--execute", .single_dash = true, .help = "--h"}, describe_executor},
    {"sqlplus", {.single_dash = true}, add_input},
    {"cypher-shell",
     {"-a|--address|-d|--database|-f|--file|-p|--password|-P|-u|--username|--format"},
     describe_cypher_shell},
    {"mongosh|mongo",
     {"--eval|-f|--file|--host|--port|-u|--username|-p|--password|--authenticationDatabase|--apiVersion"},
     describe_mongosh},
    {"redis-cli|valkey-cli|keydb-cli",
     {.valued = "-a|-d|-D|-h|-i|-n|-p|-r|-s|-t|-u|-X|--user|--pass|--sni|--cacert|--cacertdir|--cert|--key|--eval|"
                "--pattern|--count|--rdb|--cluster|--name|--tls-ciphers|--tls-ciphersuites|--show-pushes|"
                "--pipe-timeout",
      .options_end_at = 1},
     describe_redis},
    {"turso", with_short_help("--instance|--location|--proxy"), describe_turso},
    {"pscale", with_short_help("--org|-f|--format|--config|--service-token|--service-token-id")},
    {"neonctl|neon", with_short_help("--project-id|--api-key|-o|--output|--context-file|--config-dir")},
    {"prisma",
     {.valued = "--file|--schema|--url|--config|--shadow-database-url|--from-url|--to-url", .help = "-h"},
     describe_client_command},
    {"supabase",
     {.valued = "--db-url|--workdir|--project-ref|--project-id|-f|--file|-o|--output", .help = "-h"},
     describe_client_command},
    {"rails|rake",
     {.valued = "-e|--environment|-f|--rakefile|-C|--database",
      .help = "-h|-H|-T|--tasks|-D|--describe|-W|--where|-P|--prereqs"},
     describe_client_command},
    {"django-admin|manage.py|django",
     {.valued = "-c|--command|--settings|--pythonpath|--database|-v|--verbosity", .help = "-h"},
     describe_client_command},
    {"flyway|goose|consul", {.single_dash = true, .help = "--h|--?"}},
    {"wp", {}, describe_client_command},
    {"alembic", {.valued = "-c|--config|-n|--name|-x|--tag", .help = "-h"}},
    {"artisan", {.valued = "--env|--database|--execute", .help = "-h"}, describe_client_command},
};

}  // namespace

ProgramTable database_programs() { return table_of<kDatabases>(); }

}  // namespace argvet

#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Interpreters of other languages, as far as they say where their code is. A script is operand 0.
namespace argvet {
namespace {

/// The name under which a framework's tool is run on its own; empty for any other script.
std::string_view tool_name(std::string_view script) {
  const std::string_view name = base_name(script);
  if (is_one_of(name, "manage.py|django-admin|artisan|console|rails|rake|ace|yii")) return name;
  if (contains(script, "node_modules/.bin/") || contains(script, "vendor/bin/")) return name;
  constexpr std::string_view kPackages = "node_modules/";
  const std::size_t packages = script.rfind(kPackages);
  if (packages == npos) return {};
  const std::string_view package = *Split(script.substr(packages + kPackages.size()), '/');
  return is_one_of(package, "prisma|drizzle-kit|typeorm|knex|sequelize-cli") ? package : std::string_view{};
}

/// `python manage.py` and `php artisan` launch the script as a program too. `argv` is the script and its arguments.
void launch_project_tool(Call& call, std::span<const Word> argv) {
  const std::string_view name = tool_name(argv.front().text);
  if (name.empty()) return;
  const Word program = literal_word(call.arena, name, argv.front().span);
  call.launches.add({.argv = followed_by(call.arena, {&program, 1}, argv.subspan(1))});
}

/// Adds the values of the options `names` as one text, a line each. False if there are none.
bool add_inline_code(Call& call, Language language, std::string_view names) {
  const std::span<const Word> lines = option_values(call, names);
  if (lines.empty()) return false;
  call.code.add({language, Code::Form::argument, join(call.arena, lines, "\n")});
  return true;
}

/// The code is in the file that the operand at `index` names, or else on standard input.
void add_script(Call& call, Language language, std::size_t index = 0) {
  const bool reads_input = index >= call.args.operands.size() || call.args.operand_is(index, "-");
  call.code.add(reads_input ? code_from_input(call, language) : code_from_file(language, call.args.operands[index]));
  if (!reads_input) launch_project_tool(call, call.args.operands_from(index));
}

void add_code(Call& call, Language language, std::string_view inline_options) {
  if (!add_inline_code(call, language, inline_options)) add_script(call, language);
}

/// Perl and Ruby edit their operands in place with `-i`.
void add_code_and_edits(Call& call, Language language, std::string_view inline_options) {
  const bool is_inline = add_inline_code(call, language, inline_options);
  if (!is_inline) add_script(call, language);
  if (call.args.has("-i")) call.use_all(Access::edit, call.args.operands_from(is_inline ? 0 : 1));
}

}  // namespace

void describe_python(Call& call) {
  if (call.args.has("-V|--version|-h")) return;
  const Word* module = call.args.value("-m");
  if (module == nullptr) return add_code(call, Language::python, "-c");
  call.launches.add(
      {.label = call.arena.join({call.name, " -m"}), .argv = followed_by(call.arena, {module, 1}, call.args.operands)});
}

void describe_node(Call& call) {
  if (call.args.has("-v|--version|-h|-c|--check|--test")) return;
  if (const Word* script = call.args.value("--run")) {
    call.launches.add({.label = "node --run", .tasks = package_script(call, *script, call.args.operands)});
  } else if (call.args.has("-p|--print") && !call.args.has("-e|--eval") && !call.args.operands.empty()) {
    call.code.add({Language::javascript, Code::Form::argument, call.args.operands.front()});
  } else if (call.name == "tsx" && call.args.operand_is(0, "watch") && call.args.operands.size() > 1) {
    add_script(call, Language::javascript, 1);
  } else {
    add_code(call, Language::javascript, "-e|--eval|--print");
  }
}

void describe_deno(Call& call) {
  const std::span<const Word> operands = call.args.operands;
  if (call.args.has("-V|--version|-h")) return;
  if (call.args.operand_is(0, "eval") && operands.size() > 1) {
    call.code.add({Language::javascript, Code::Form::argument, operands[1]});
  } else if (call.args.operand_is(0, "run") && operands.size() > 1) {
    add_script(call, Language::javascript, 1);
  } else if (operands.empty() || call.args.operand_is(0, "-") || contains(operands.front().text, '.')) {
    add_script(call, Language::javascript);
  }
}

void describe_perl(Call& call) {
  if (!call.args.has("-v|-V|--version|-h|-c")) add_code_and_edits(call, Language::perl, "-e|-E");
}

void describe_ruby(Call& call) {
  if (call.args.has("--version|-h|-c")) return;
  if (!call.args.has("-S")) return add_code_and_edits(call, Language::ruby, "-e");
  launch_operands(call);
}

void describe_php(Call& call) {
  if (call.args.has("-v|--version|-h|-l|--syntax-check|-i|-m|-S|--ini")) return;
  if (const Word* script = call.args.value("-f|--file")) {
    call.code.add(code_from_file(Language::php, *script));
  } else {
    add_code(call, Language::php, "-r|--run|-B|-R|-E");
  }
}

void describe_other_interpreter(Call& call) {
  if (!call.args.has("--version")) add_code(call, Language::other, "-e|--eval");
}

}  // namespace argvet

#include <algorithm>

#include "programs/describe.hpp"
#include "programs/usage.hpp"

// Carries out the roles of a form.
namespace argvet {
namespace {

std::span<const Word> words_of(Call& call, const Selector& selector) {
  const std::span<const Word> operands = call.own_operands();
  switch (selector.source) {
    case Selector::Source::operands: {
      const std::span<const Word> rest = operands.subspan(std::min(selector.first, operands.size()));
      return rest.first(std::min(selector.count, rest.size()));
    }
    case Selector::Source::last_operand: return operands.last(operands.empty() ? 0 : 1);
    case Selector::Source::after_dashes: return call.args.operands_from(call.args.before_dashes.value_or(npos));
    case Selector::Source::current_directory: return {call.arena.keep(call.literal(".")), 1};
    case Selector::Source::input_if_no_operands:
      if (!operands.empty() && !operands.front().is("-")) return {};
      [[fallthrough]];
    case Selector::Source::input:
      return {call.input, call.input != nullptr && call.code.empty() && call.launches.empty() ? 1U : 0U};
    case Selector::Source::variables:
    case Selector::Source::chosen: return {};
    case Selector::Source::flags: break;
  }
  return option_values(call, selector.flags);
}

std::span<const Word> selected(Call& call, Selectors selectors) {
  for (const Selector& selector : selectors) {
    if (const std::span<const Word> words = words_of(call, selector); !words.empty()) return words;
  }
  return {};
}

Launch& add_launch(Call& call) {
  const std::span<const Word> directories = selected(call, call.form->directory);
  const std::string_view label = call.label(call.depth());
  return call.launches.add({.label = call.form->label.empty() ? label : call.arena.join({label, " ", call.form->label}),
                            .directory = directories.empty() ? nullptr : &directories.back(),
                            .machine = call.form->machine});
}

void use_files(Call& call, Access access, std::span<const Word> paths) {
  const bool recursive = call.form->recursive || call.args.has(call.form->recursive_flags);
  for (const Word& path : paths) {
    // A dash stands for standard input or output.
    if (access > Access::write || !path.is("-")) call.files.add({access, path, recursive});
  }
}

void apply_role(Call& call, const WordRole& role, std::span<const Word> words) {
  const Language language = call.form->language;
  const Code::Form form = words.data() == call.input ? Code::Form::input : Code::Form::argument;
  switch (role.kind) {
    case WordRole::Kind::file: return use_files(call, role.access, words);
    case WordRole::Kind::command:
    case WordRole::Kind::package_command:
      if (words.front().is("--")) words = words.subspan(1);
      if (!words.empty())
        add_launch(call).argv = role.kind == WordRole::Kind::command ? words : unversioned(call.arena, words);
      return;
    case WordRole::Kind::shell:
      for (const Word& text : words) add_launch(call).script = Code{Language::shell, form, text};
      return;
    case WordRole::Kind::joined_shell: add_launch(call).script = shell_code(join(call.arena, words, " ")); return;
    case WordRole::Kind::code_file:
      for (const Word& path : words) call.code.add(code_from_file(language, path));
      return;
    case WordRole::Kind::code:
      for (const Word& text : words) {
        language == Language::sql ? add_statements(call, text, form)
                                  : static_cast<void>(call.code.add({language, form, text}));
      }
      return;
  }
}

}  // namespace

void describe_call(Call& call) {
  if (call.form == nullptr || call.args.has("--help")) return;
  for (const WordRole& role : call.form->roles) {
    if (const std::span<const Word> words = selected(call, role.words); !words.empty()) apply_role(call, role, words);
  }
  if (call.form->describer.run != nullptr) call.form->describer.run(call);
}

}  // namespace argvet

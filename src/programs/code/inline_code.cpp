#include "programs/code/inline_code.hpp"

#include <algorithm>

#include "programs/code/evaluator.hpp"
#include "programs/code/library.hpp"
#include "programs/queries/text_scripts.hpp"

namespace argvet {
namespace {

/// A longer file is a bundle, and parsing it would take the hook tens of milliseconds.
constexpr std::size_t kMostFileBytes = 256 << 10;

using CodeParser = code::Parsed (*)(const code::Input&);

CodeParser parser_of(Language language) {
  switch (language) {
    case Language::python: return code::parse_python;
    case Language::javascript: return code::parse_javascript;
    case Language::ruby: return code::parse_ruby;
    case Language::perl: return code::parse_perl;
    default: return nullptr;
  }
}

}  // namespace

void describe_code(const Code& code, Call& call, const VariableLookup& variable) {
  if (code.language == Language::awk) return describe_awk_program(code.text, call);
  if (code.language == Language::shell || code.language == Language::sql || code.text.text.empty()) return;
  call.budget.spend_on_text(code.text.text.size(), call.span);
  const std::string_view text = call.arena.keep_text(code.text.masked('_'));
  if (code.is_read) return;
  const bool may_act = code::may_act(code.language, text);
  if (!may_act && (code.path != nullptr || !code::may_print_environment(code.language, text))) return;
  code::Process process(code, call, variable);
  // Its describer has read what it could.
  if (code.language == Language::windows_shell) return process.note_unread("its syntax is not understood");
  const CodeParser parse = parser_of(code.language);
  if (parse == nullptr) return process.note_unread("its language is not read");
  if (process.is_file() && text.size() > kMostFileBytes) return process.note_unread("it is over 256 KiB long");
  const code::Parsed parsed = parse({text, call.arena, call.budget, call.span});
  if (parsed.error && may_act) process.note_unread("its syntax is not understood", parsed.error);
  code::evaluate(*parsed.root, process);
}

bool has_grammar(Language language) { return parser_of(language) != nullptr; }

std::optional<Language> language_of(const Program* interpreter) {
  const std::string_view family = interpreter != nullptr ? interpreter->family() : "";
  if (is_one_of(family, "python|uv")) return Language::python;
  if (is_one_of(family, "node|deno|bun")) return Language::javascript;
  if (family == "ruby") return Language::ruby;
  return family == "perl" ? std::optional(Language::perl) : std::nullopt;
}

bool is_computed(const Word& word) {
  return std::ranges::any_of(word.parts, [](const Part& part) {
    const Unknown* unknown = part.unknown;
    if (unknown == nullptr) return false;
    return unknown->source == Unknown::Source::found ? is_computed(*unknown->word) : unknown->name == code::kComputed;
  });
}

}  // namespace argvet

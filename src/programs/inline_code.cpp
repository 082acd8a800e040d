#include "programs/inline_code.hpp"

#include <algorithm>

#include "programs/code/evaluator.hpp"
#include "programs/code/library.hpp"
#include "programs/text_scripts.hpp"

namespace argvet {
namespace {

using CodeParser = const code::Node* (*)(const code::Input&);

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
  const CodeParser parse = parser_of(code.language);
  if (parse == nullptr || code.text.text.empty()) return;
  call.budget.spend_on_text(code.text.text.size(), call.span);
  if (!code::may_act(code.language, code.text.text)) return;
  const code::Node* root = parse({code::masked(call.arena, code.text), call.arena, call.budget, call.span});
  if (root == nullptr) return;
  code::Process process(code, call, variable);
  code::evaluate(*root, process);
}

bool is_computed(const Word& word) {
  return std::ranges::any_of(word.parts, [](const Part& part) {
    const Unknown* unknown = part.unknown;
    if (unknown == nullptr) return false;
    return unknown->source == Unknown::Source::found ? is_computed(*unknown->word) : unknown->name == code::kComputed;
  });
}

}  // namespace argvet

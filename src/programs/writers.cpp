#include "programs/describe.hpp"
#include "programs/describers.hpp"

// Editors, and `link`.
namespace argvet {

void describe_editor(Call& call) {
  for (const Option& option : call.args.options) {
    if (option.value != nullptr && is_one_of(option.name, "-c|--cmd")) {
      call.code.add({Language::other, Code::Form::argument, *option.value});
    }
  }
  for (const Word& operand : call.args.operands) {
    if (operand.text.starts_with('+')) {
      if (!is_digits(operand.text.substr(1))) call.code.add({Language::other, Code::Form::argument, operand});
    } else if (!operand.is("-")) {
      call.files.add({Access::edit, operand});
    }
  }
  if (call.input != nullptr) call.code.add(code_from_input(call, Language::other));
}

void describe_link(Call& call) {
  if (call.args.operands.size() != 2) return;
  call.files.add({Access::create, call.args.operands.back(), false, nullptr, &call.args.operands.front()});
}

}  // namespace argvet

#include <algorithm>

#include "programs/describe.hpp"

// Editors, the agents' `apply_patch`, and `link`.
namespace argvet {

void describe_editor(Call& call) {
  for (const Word& command : option_values(call, "-c|--cmd"))
    call.code.add({Language::other, Code::Form::argument, command});
  for (const Word& operand : call.args.operands) {
    if (operand.text.starts_with('+')) {
      if (!is_digits(operand.text.substr(1))) call.code.add({Language::other, Code::Form::argument, operand});
    } else if (!operand.is("-")) {
      call.files.add({Access::edit, operand});
    }
  }
  if (call.input != nullptr) call.code.add(code_from_input(call, Language::other));
}

void describe_apply_patch(Call& call) {
  const Word* patch = call.argv.size() > 1 ? &call.argv[1] : call.input;
  if (patch == nullptr || patch->has(Part::Kind::unknown)) call.may_also_change(SideEffects::any);
  if (patch == nullptr) return;
  bool in_update = false;
  for (const Word& line : split(call.arena, *patch, "\r\n")) {
    // Among an update's changes, a line that starts with a blank is context.
    const std::size_t indent = in_update ? 0 : std::min(line.text.find_first_not_of(" \t"), line.text.size());
    const std::string_view header = line.text.substr(indent, line.text.find(": ") - indent);
    if (!is_one_of(header, "*** Add File|*** Update File|*** Delete File|*** Move to")) continue;
    const std::string_view name = trim(line.text.substr(std::min(indent + header.size() + 1, line.text.size())));
    if (name.empty()) continue;
    const Word path = slice(call.arena, line, name);
    if (header.ends_with("to") && in_update) {
      FileUse& moved = call.files.back();
      moved.access = Access::move;
      moved.other = call.arena.keep(path);
      call.files.add({Access::write, path, false, nullptr, call.arena.keep(moved.path)});
      continue;
    }
    in_update = contains(header, "Update");
    call.files.add({in_update ? Access::edit : contains(header, "Delete") ? Access::remove : Access::write, path});
  }
}

void describe_link(Call& call) {
  if (call.args.operands.size() != 2) return call.may_also_change(SideEffects::unproven);
  call.files.add({Access::create, call.args.operands.back(), false, nullptr, &call.args.operands.front()});
}

}  // namespace argvet

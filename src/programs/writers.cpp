#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Programs whose main job is another, but that write where an option or an operand says.
namespace argvet {
namespace {

void write_output_option(Call& call) { call.use_values(Access::write, "-o|--output|--output-file"); }

/// For Go's programs and OpenSSL, whose options have one dash.
void write_long_output_option(Call& call) { call.use_values(Access::write, "--o|--out|--keyout|--coverprofile"); }

/// The last operand is the start of the pieces' names.
void describe_split(Call& call) {
  call.use_all(Access::read, call.args.operands.first(call.args.operands.empty() ? 0 : 1));
  call.use_all(Access::create, call.args.operands_from(1));
  if (const Word* filter = call.args.value("--filter")) call.launches.add({.script = shell_code(*filter)});
}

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

void edit_operands(Call& call) { call.use_all(Access::edit, call.args.operands); }

void describe_attribute_setter(Call& call) {
  call.use_all(Access::change, call.args.operands, call.args.has("-R|--recursive"));
}

void describe_link(Call& call) {
  if (call.args.operands.size() != 2) return;
  call.files.add({Access::create, call.args.operands.back(), false, nullptr, &call.args.operands.front()});
}

void describe_7z(Call& call) {
  const Word* directory = call.args.value("-o");
  if (call.args.operand_is(0, "x|e")) {
    call.files.add({Access::edit, directory != nullptr ? *directory : call.literal("."), true});
  } else if (call.args.operand_is(0, "a|u|d") && call.args.operands.size() > 1) {
    call.files.add({Access::edit, call.args.operands[1]});
  }
}

void describe_cpio(Call& call) {
  const Word* directory = call.args.value("-D|--directory");
  if (call.args.has("-p|--pass-through")) call.use_all(Access::edit, call.args.operands, true);
  if (call.args.has("-i|--extract") && !call.args.has("-t|--list|--to-stdout")) {
    call.files.add({Access::edit, directory != nullptr ? *directory : call.literal("."), true});
  }
}

constexpr Program kWriters[] = {
    {"cc|c++|gcc|g++|clang|clang++|ld|nvcc|rustc",
     {.valued = "-o|-D|-I|-L|-l|-x", .attached = "-W|-f|-m|-s|-O|-g|-p|-n"},
     write_output_option},
    {"iconv|pandoc", {"-o|--output|-f|-t"}, write_output_option},
    {"gpg", {"-o|--output|-r|-u"}, write_output_option},
    {"go|openssl", {.valued = "--o|--out|--keyout|--coverprofile", .single_dash = true}, write_long_output_option},
    {"split", {"-a|-b|--bytes|-C|-l|--lines|-n|--number|-t|--filter"}, describe_split},
    {"ed|ex|vi|vim|nvim", {"-c|--cmd|-u|-i|-S"}, describe_editor},
    {"dos2unix|unix2dos", {"-c"}, edit_operands},
    {"setfacl", {"-m|--modify|-M|-x|--remove|-X|--set"}, describe_attribute_setter},
    {"link", {}, describe_link},
    {"7z|7za|7zz", {.attached = "-o|-p|-t|-m|-x|-i"}, describe_7z},
    {"cpio", {"-D|--directory|-F|-H|-I|-O"}, describe_cpio},
};

}  // namespace

ProgramTable writer_programs() { return table_of<kWriters>(); }

}  // namespace argvet

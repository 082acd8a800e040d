#include <algorithm>

#include "programs/describe.hpp"
#include "programs/queries/text_scripts.hpp"

// Programs that print files or standard input, whole or in part.
namespace argvet {
namespace {

void print_files(Call& call, std::span<const Word> paths, bool recursive = false) {
  for (const Word& path : paths) {
    if (!path.is("-")) call.files.add({Access::print, path, recursive});
  }
}

/// Some lines of a list of found paths are found paths too.
void pass_found_paths(Call& call) {
  if (call.input == nullptr || call.input->leading_unknown(Unknown::Source::found) == nullptr) return;
  const std::span<Part> parts = call.arena.keep_all(call.input->parts);
  for (Part& part : parts) {
    if (part.unknown == nullptr) continue;
    Unknown* fewer = call.arena.keep(*part.unknown);
    fewer->filtered = true;
    part.unknown = fewer;
  }
  call.output = word_of(call.arena, parts, call.span);
}

/// The operands that are files, for a program whose first operand is its pattern or script unless an option gave that.
std::span<const Word> after_script(const Call& call, std::string_view script_options) {
  return call.args.operands_from(call.args.has(script_options) ? 0 : 1);
}

/// A search that is told which names to look into prints from files so named.
void print_included(Call& call, std::span<const Word> folders) {
  std::string names;
  for (const Word& pattern : option_values(call, "--include|-g|--glob")) {
    if (!pattern.text.starts_with('!')) append_item(names, "|", pattern.text);
  }
  if (names.empty()) return;
  Unknown found{.source = Unknown::Source::found, .filtered = true, .name = call.arena.keep_text(names)};
  for (const Word& folder : folders) {
    found.word = &folder;
    call.files.add({Access::print, unknown_word(call.arena, found, folder.text, folder.span)});
  }
}

}  // namespace

void describe_cat(Call& call) {
  if (!call.args.options.empty()) return;
  List<Word> contents(call.arena);
  const Word input = call.input != nullptr ? *call.input : call.unknown_output();
  for (const Word& path : call.args.operands) {
    const Unknown file{.source = Unknown::Source::file, .producer = call.index, .word = &path};
    contents.add(path.is("-") ? input : unknown_word(call.arena, file, path.text, path.span));
  }
  call.output = contents.empty() ? input : join(call.arena, contents.items(), "");
}

void describe_line_picker(Call& call) {
  if (call.args.operands.empty()) pass_found_paths(call);
}

void describe_grep(Call& call) {
  const std::span<const Word> paths = after_script(call, "-e|--regexp|-f|--file|--files");
  const bool recursive =
      !call.name.ends_with("grep") || call.args.has("-r|-R|--recursive|--dereference-recursive") ||
      (call.args.value("-d|--directories") != nullptr && call.args.value("-d|--directories")->is("recurse"));
  if (call.args.has("-q|--quiet|--silent|-l|--files-with-matches|--files-without-match|-c|--count|--files") ||
      (call.name.ends_with("grep") && call.args.has("-L"))) {
    return call.use_all(Access::read, paths, recursive);
  }
  // Without a path, `grep -r` searches the directory, and so do the others unless they are fed.
  const bool searches_here = recursive && paths.empty() && (call.name.ends_with("grep") || call.input == nullptr);
  const std::span<const Word> searched = searches_here ? std::span(call.arena.keep(call.literal(".")), 1) : paths;
  print_files(call, searched, recursive);
  if (recursive) print_included(call, searched);
  if (paths.empty() && !call.args.has("-o|--only-matching")) pass_found_paths(call);
}

void describe_sed(Call& call) {
  const Word script = sed_script(call.arena, call.args, call.input);
  if (!has_only_tame_unknowns(script) || script.has(Part::Kind::pattern)) call.may_also_change(SideEffects::unproven);
  describe_sed_script(script, call);
  std::span<const Word> paths = after_script(call, "-e|--expression|-f|--file");
  if (!call.args.has("-i|-I|--in-place")) return print_files(call, paths);
  // BSD sed takes the backup suffix as a word of its own: `sed -i '' script file`.
  if (!call.args.operands.empty() && call.args.operands.front().text.empty() && !paths.empty())
    paths = paths.subspan(1);
  call.use_all(Access::edit, paths);
  // A backup may replace a file.
  if (call.args.value("-i|-I|--in-place") != nullptr) call.may_also_change(SideEffects::unproven);
}

void describe_awk(Call& call) {
  constexpr std::string_view kProgramOptions = "-e|--source|-f|--file|-E|--exec";
  if (!call.args.has(kProgramOptions) && !call.args.operands.empty())
    call.code.add({Language::awk, Code::Form::argument, call.args.operands.front()});
  bool edits = false;
  for (const Option& option : call.args.options) {
    if (option.value == nullptr) continue;
    if (is_one_of(option.name, "-e|--source")) {
      call.code.add({Language::awk, Code::Form::argument, *option.value});
    } else if (is_one_of(option.name, "-i|--include") && option.value->is("inplace|inplace.awk")) {
      edits = true;
    } else if (is_one_of(option.name, "-f|--file|-E|--exec|-i|--include")) {
      call.code.add(code_from_file(Language::awk, *option.value));
    }
  }
  // A variable can make it keep backups, which replace older ones.
  const auto names_backups = [](const Word& word) { return contains(lower_case(word.text), "suffix"); };
  if (edits && std::ranges::any_of(call.argv, names_backups)) call.may_also_change(SideEffects::unproven);
  for (const Word& path : after_script(call, kProgramOptions)) {
    const bool assigns = contains(path.text, '=') && is_name(path.text.substr(0, path.text.find('=')));
    if (!assigns && !path.is("-")) call.files.add({edits ? Access::edit : Access::print, path});
  }
}

}  // namespace argvet

#include "paths/paths.hpp"
#include "programs/describe.hpp"

// Programs that make, copy, move, change and remove files.
namespace argvet {
namespace {

bool is_surely_folder(const Call& call, const Word& word) {
  return word.text.ends_with('/') || is_one_of(base_name(word.text), ".|..") || word.text == call.home.text;
}

/// For `cp SOURCE… DESTINATION` and its kin: uses each source, and writes where it lands.
void transfer(Call& call, std::optional<Access> on_source, bool overwrites, bool recursive) {
  std::span<const Word> sources = call.args.operands;
  const Word* destination = call.args.value("-t|--target-directory");
  bool into_folder = destination != nullptr;
  // A backup replaces an older one, and `--parents` adds to where the files land.
  if (call.args.has("-b|--backup|-S|--suffix|--parents") ||
      (destination == nullptr && !sources.empty() && may_be_several(sources.back())))
    call.may_also_change(SideEffects::unproven);
  if (destination == nullptr) {
    if (sources.size() < 2) return;
    destination = &sources.back();
    sources = sources.first(sources.size() - 1);
    into_folder =
        !call.args.has("-T|--no-target-directory") && (sources.size() > 1 || sources.front().has(Part::Kind::pattern) ||
                                                       is_surely_folder(call, *destination) || call.ends_in_new_folder);
  }
  // For `ln`, `-n` only says that a link to a folder is not entered.
  const bool keeps_files = on_source && call.args.has("-n");
  const Word* update = call.args.value("--update");
  overwrites = overwrites && !call.args.has("--no-clobber|-b|--backup") && !keeps_files &&
               (update == nullptr || !update->is("none|none-fail"));
  for (const Word& source : sources) {
    const Word* target = into_folder ? call.arena.keep(path_in(call.arena, *destination, source)) : destination;
    // Moving or copying a file onto itself is refused.
    if (on_source && source.known() && target->known() && source.text == target->text) {
      call.files.add({Access::read, source, recursive});
      continue;
    }
    if (on_source)
      call.files.add({*on_source, source, recursive, nullptr, on_source == Access::move ? target : nullptr});
    call.files.add({overwrites ? Access::write : Access::create, *target, recursive, nullptr, &source});
    // BSD's `cp -R dir/` copies what is in the folder. GNU's cp may come first in PATH, so the other reading stays.
    if (call.has_bsd_tools && call.name == "cp" && recursive && source.text.ends_with('/')) {
      const Word contents = path_in(call.arena, *destination, call.literal("."));
      call.files.add({overwrites ? Access::write : Access::create, contents, true, nullptr, &source});
    }
  }
}

}  // namespace

void describe_cp(Call& call) { transfer(call, Access::read, true, call.args.has("-r|-R|--recursive|-a|--archive")); }

void describe_mv(Call& call) { transfer(call, Access::move, true, true); }

void describe_ln(Call& call) {
  const bool overwrites = call.args.has("-f|--force|-i|--interactive");
  if (call.args.operands.size() == 1 && !call.args.has("-t|--target-directory")) {
    const Word& source = call.args.operands.front();
    const Word link = path_in(call.arena, call.literal("."), source);
    call.files.add({overwrites ? Access::write : Access::create, link, false, nullptr, &source});
  }
  transfer(call, std::nullopt, overwrites, false);
}

void describe_install(Call& call) { transfer(call, Access::read, true, false); }

void describe_dd(Call& call) {
  std::optional<Word> source;
  std::optional<Word> target;
  for (const Word& operand : call.args.operands) {
    if (!contains(operand.known_prefix(), '=')) call.may_also_change(SideEffects::unproven);
    if (const auto path = after_prefix(call.arena, operand, "if=")) source = path;
    if (const auto path = after_prefix(call.arena, operand, "of=")) target = path;
  }
  if (source) call.files.add({target ? Access::read : Access::print, *source});
  if (target) call.files.add({Access::write, *target, false, source ? nullptr : call.input});
}

void describe_tee(Call& call) {
  for (const Word& path : call.args.operands) {
    call.files.add({call.args.has("-a|--append") ? Access::edit : Access::write, path, false, call.input});
  }
  if (call.input != nullptr) call.output = *call.input;
}

}  // namespace argvet

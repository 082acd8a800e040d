#include "base/paths.hpp"
#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Programs that make, copy, move, change and remove files.
namespace argvet {
namespace {

void describe_rm(Call& call) { call.use_all(Access::remove, call.args.operands, call.args.has("-r|-R|--recursive")); }

void describe_rimraf(Call& call) { call.use_all(Access::remove, call.args.operands, true); }

void describe_shred(Call& call) {
  call.use_all(call.args.has("-u|--remove") ? Access::remove : Access::write, call.args.operands);
}

template <Access What>
void use_operands(Call& call) {
  call.use_all(What, call.args.operands);
}

bool is_surely_folder(const Call& call, const Word& word) {
  return word.text.ends_with('/') || is_one_of(base_name(word.text), ".|..") || word.text == call.home.text;
}

/// For `cp SOURCE… DESTINATION` and its kin: uses each source, and writes where it lands.
void transfer(Call& call, std::optional<Access> on_source, bool overwrites, bool recursive) {
  std::span<const Word> sources = call.args.operands;
  const Word* destination = call.args.value("-t|--target-directory");
  bool into_folder = destination != nullptr;
  if (destination == nullptr) {
    if (sources.size() < 2) return;
    destination = &sources.back();
    sources = sources.first(sources.size() - 1);
    into_folder =
        !call.args.has("-T|--no-target-directory") &&
        (sources.size() > 1 || sources.front().has(Part::Kind::pattern) || is_surely_folder(call, *destination));
  }
  overwrites = overwrites && !call.args.has("-n|--no-clobber|-b|--backup");
  for (const Word& source : sources) {
    const Word* target = into_folder ? call.arena.keep(path_in(call.arena, *destination, source)) : destination;
    if (on_source)
      call.files.add({*on_source, source, recursive, nullptr, on_source == Access::move ? target : nullptr});
    call.files.add({overwrites ? Access::write : Access::create, *target, recursive, nullptr, &source});
  }
}

void describe_cp(Call& call) { transfer(call, Access::read, true, call.args.has("-r|-R|--recursive|-a|--archive")); }

void describe_mv(Call& call) { transfer(call, Access::move, true, true); }

void describe_ln(Call& call) {
  if (call.args.operands.size() == 1) {
    const Word& source = call.args.operands.front();
    call.files.add({Access::create, path_in(call.arena, call.literal("."), source), false, nullptr, &source});
  }
  transfer(call, std::nullopt, call.args.has("-f|--force"), false);
}

void describe_install(Call& call) {
  call.args.has("-d|--directory") ? use_operands<Access::create>(call) : transfer(call, Access::read, true, false);
}

void describe_chmod(Call& call) {
  // A mode such as `-x` looks like an option.
  const bool mode_is_operand = !call.args.has("--reference|-r|-w|-x|-X|-s|-t");
  call.use_all(Access::change, call.args.operands_from(mode_is_operand ? 1 : 0), call.args.has("-R|--recursive"));
}

void describe_dd(Call& call) {
  std::optional<Word> source;
  std::optional<Word> target;
  for (const Word& operand : call.args.operands) {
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

void describe_patch(Call& call) {
  if (call.args.has("--dry-run")) return;
  const Word* directory = call.args.value("-d|--directory");
  call.use_values(Access::write, "-o|--output");
  call.files.add({Access::edit,
                  !call.args.operands.empty() ? call.args.operands.front()
                  : directory != nullptr      ? *directory
                                              : call.literal("."),
                  call.args.operands.empty()});
}

constexpr std::string_view kCopyValues = "-S|--suffix|-t|--target-directory";

constexpr Program kFiles[] = {
    {"rm|grm",
     {.attached = "--interactive|--preserve-root",
      .abbreviated = "--force|--recursive|--dir|--verbose|--one-file-system|--no-preserve-root|--help|--version"},
     describe_rm},
    {"rimraf|del-cli", {}, describe_rimraf},
    {"unlink|rmdir", {}, use_operands<Access::remove>},
    {"shred", {"-n|--iterations|-s|--size|--random-source"}, describe_shred},
    {"mkdir", {"-m|--mode"}, use_operands<Access::create>},
    {"touch", {"-d|--date|-r|--reference|-t"}, use_operands<Access::create>},
    {"mkfifo", {"-m|--mode"}, use_operands<Access::create>},
    {"truncate", {"-r|--reference|-s|--size"}, use_operands<Access::write>},
    {"cp|gcp", {kCopyValues}, describe_cp},
    {"mv|gmv", {kCopyValues}, describe_mv},
    {"ln", {kCopyValues}, describe_ln},
    {"install", {"-g|--group|-m|--mode|-o|--owner|-S|--suffix|-t|--target-directory"}, describe_install},
    {"chmod|chown|chgrp",
     {.valued = "--reference|--from", .abbreviated = "--recursive|--changes|--silent|--quiet|--verbose|--help"},
     describe_chmod},
    {"dd", {}, describe_dd},
    {"tee|sponge", {}, describe_tee},
    {"patch", {"-B|-D|-d|--directory|-F|-i|--input|-o|--output|-p|--strip|-r|-V|-z"}, describe_patch},
    {"mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs", {"-b|-E|-i|-I|-L|-m|-N|-O|-t|--type|-T|-U"}},
    {"kill", {.valued = "--s|--signal|--n", .single_dash = true}},
    {"pkill|killall", {.valued = "--signal|--s|--F|--pidfile|--P|--parent|--g|--G|--u|--U|--t", .single_dash = true}},
};

}  // namespace

ProgramTable file_programs() { return table_of<kFiles>(); }

}  // namespace argvet

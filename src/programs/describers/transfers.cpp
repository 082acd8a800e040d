#include <array>

#include "paths/paths.hpp"
#include "programs/catalog.hpp"
#include "programs/describe.hpp"

// Programs that download, upload, mirror and pack files.
namespace argvet {
namespace {

bool is_remote(const Word& path) {
  const std::size_t colon = path.text.find(':');
  return colon != npos && colon < path.text.find('/') && colon > 0 && !contains(path.text.substr(0, colon), "${");
}

/// Mirroring into a remote folder is what deploying is, so only a home or the root is followed to the other machine.
void mirror_remotely(Call& call, const Word& source, const Word& destination) {
  Word folder = slice(call.arena, destination, destination.text.find(':') + 1);
  const bool may_be_root =
      folder.parts.size() == 2 && folder.leading_unknown() != nullptr && folder.parts.back().text == "/";
  const std::string path = normal_path("/", folder.text);
  if (folder.text.empty() || folder.is(".|./|~|~/")) {
    folder = call.literal(".");
  } else if (!may_be_root && !(folder.known() && folder.text.starts_with('/') &&
                               (is_one_of(path, "/|/etc|/home|/root|/usr|/var") || parent_of(path) == "/home"))) {
    return;
  }
  const std::array argv{call.argv.front(), call.literal("-r"), call.literal("--delete"), source, folder};
  call.launches.add({.argv = call.arena.keep_all(std::span<const Word>(argv)), .machine = Machine::remote});
}

/// The options whose value is a command.
constexpr std::string_view kTarHelpers =
    "-I|--use-compress-program|--to-command|-F|--info-script|--new-volume-script|--rsh-command|--rmt-command";

void launch_tar_helpers(Call& call, const Arguments& args) {
  for (const Option& option : args.options) {
    if (option.value == nullptr) continue;
    std::optional<Word> command;
    if (is_one_of(option.name, kTarHelpers)) command = *option.value;
    if (option.name == "--checkpoint-action") {
      command = option.value->known() ? after_prefix(call.arena, *option.value, "exec=") : *option.value;
    }
    if (command) call.launches.add({.script = shell_code(*command), .passes_input = false});
  }
}

}  // namespace

void describe_remote_copy(Call& call) {
  const std::span<const Word> operands = call.args.operands;
  const bool mirrors = call.name == "rsync";
  if (operands.size() < 2 || (mirrors && call.args.has("-n|--dry-run|--list-only"))) return;
  const Word& destination = operands.back();
  const bool recursive = call.args.has("-r|--recursive|-a|--archive");
  const bool deletes =
      call.args.has("--del|--delete|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded");
  for (const Word& source : operands.first(operands.size() - 1)) {
    if (!is_remote(source)) {
      call.files.add({is_remote(destination) ? Access::upload : Access::read, source, recursive});
      if (call.args.has("--remove-source-files"))
        call.files.add({Access::move, source, recursive, nullptr, &destination});
    }
    const bool is_contents = source.text.ends_with('/') || base_name(source.text) == ".";
    if (is_remote(destination)) {
      if (deletes && is_contents && !is_remote(source)) mirror_remotely(call, source, destination);
      continue;
    }
    const bool into_folder =
        recursive || destination.text.ends_with('/') || destination.is(".") || destination.text == call.home.text;
    const Word target = is_contents || !into_folder ? destination : path_in(call.arena, destination, source);
    if (deletes) call.files.add({Access::remove, target, true, nullptr, &source});
    call.files.add({Access::write, target, recursive, nullptr, &source});
  }
}

void describe_tar(Call& call) {
  Arguments args = call.args;
  if (call.argv.size() > 1 && !call.argv[1].text.starts_with('-')) {
    // In the old style the first word is letters, and their values follow in order.
    const Syntax& syntax = find_program("tar")->syntax;
    List<Word> words(call.arena);
    std::span<const Word> rest = call.argv.subspan(2);
    for (const char& letter : call.argv[1].known_prefix()) {
      const std::string_view name = words.add(call.literal(call.arena.join({"-", {&letter, 1}}))).text;
      if (rest.empty() || !is_one_of(name, syntax.valued)) continue;
      words.add(rest.front());
      rest = rest.subspan(1);
    }
    words.add_all(rest);
    call.may_also_change(SideEffects::any);
    args = parse_arguments(call.arena, words.items(), syntax);
  }
  launch_tar_helpers(call, args);
  const Word* archive = args.value("-f|--file");
  const Word* directory = args.value("-C|--directory");
  if (args.has("-x|--extract|--get") && !args.has("-O|--to-stdout")) {
    call.files.add({Access::edit, directory != nullptr ? *directory : call.literal("."), true});
  } else if (args.has("-c|--create|-r|--append|-u|--update")) {
    const bool to_file = archive != nullptr && !archive->is("-");
    if (to_file) call.files.add({args.has("-c|--create") ? Access::write : Access::edit, *archive});
    for (const Word& member : args.operands) {
      const bool relative = directory != nullptr && !member.text.starts_with('/');
      const Word path = relative ? join(call.arena, std::array{*directory, member}, "/") : member;
      const bool moves = to_file && args.has("--remove-files");
      call.files.add({moves     ? Access::move
                      : to_file ? Access::read
                                : Access::print,
                      path, true, nullptr, moves ? archive : nullptr});
    }
  }
}

}  // namespace argvet

#include "programs/examples.hpp"

#include "paths/paths.hpp"
#include "programs/describe.hpp"
#include "programs/usage.hpp"

namespace argvet {
namespace {

constexpr std::string_view kAccessVerbs[] = {"reads",   "prints",  "uploads", "writes",         "edits",
                                             "creates", "removes", "moves",   "changes mode of"};
constexpr std::string_view kMachineNotes[] = {"", " remotely", " in a throwaway"};
constexpr std::string_view kSideEffectNotes[] = {"nothing else", "no other files", "unproven", ""};

std::string code_summary(std::string_view kind, const Code& code) {
  if (code.path != nullptr) return concat({kind, " file ", code.path->text});
  return concat({kind, code.form == Code::Form::input ? " from input" : " ",
                 code.form == Code::Form::input ? "" : code.text.text});
}

std::string tasks_summary(Arena& arena, const TaskLaunch& tasks) {
  constexpr std::string_view kRunnerNames[] = {"script", "make", "just", "task", "mise", "turbo"};
  const auto listed = [&](std::string_view before, std::span<const Word> words) {
    return words.empty() ? "" : concat({before, join(arena, words, " ").text});
  };
  return concat({kRunnerNames[static_cast<std::size_t>(tasks.runner)], listed(" ", tasks.operands),
                 listed(" -- ", tasks.forwarded), listed(" from ", tasks.files), listed(" of ", tasks.packages)});
}

std::string launch_summary(Arena& arena, const Launch& launch) {
  const std::string what = launch.tasks != nullptr ? tasks_summary(arena, *launch.tasks)
                           : launch.script         ? code_summary("shell", *launch.script)
                                                   : concat({"launches ", join(arena, launch.argv, " ").text});
  return concat({what, launch.directory != nullptr ? " in " : "",
                 launch.directory != nullptr ? launch.directory->text : "",
                 kMachineNotes[static_cast<std::size_t>(launch.machine)]});
}

}  // namespace

std::string summarize(std::string_view command, std::span<const NamedProgram> configured) {
  Arena arena;
  Budget budget;
  const Word* input = nullptr;
  if (const std::size_t pipe = command.find(" | "); pipe != npos) {
    input = arena.keep(literal_word(arena, command.substr(0, pipe), {}));
    command.remove_prefix(pipe + 3);
  }
  const std::span<const Word> argv = split_quoted(arena, literal_word(arena, command, {}));
  if (argv.empty()) return {};
  const ProgramUsage usage = read_usage(arena, base_name(argv.front().text), argv, {}, configured);
  Call call{arena, budget, usage.name, argv, usage.args, input, {}, 0, {}, usage.form, usage.side_effects};
  describe_call(call);

  std::string summary;
  const auto add = [&](std::string_view fact) {
    summary += concat({summary.empty() || fact.empty() ? "" : "; ", fact});
  };
  for (const FileUse& use : call.files) {
    add(concat({kAccessVerbs[static_cast<std::size_t>(use.access)], use.recursive ? " tree " : " ", use.path.text}));
  }
  for (const Launch& launch : call.launches) add(launch_summary(arena, launch));
  for (const Code& code : call.code) add(code_summary(code.language == Language::sql ? "sql" : "code", code));
  if (summary.empty() && call.side_effects == SideEffects::none) return "read-only";
  if (summary.empty())
    add(usage.args.operands.empty() ? "no operands"
                                    : concat({"operands ", join(arena, usage.args.operands, " ").text}));
  add(kSideEffectNotes[static_cast<std::size_t>(call.side_effects)]);
  return summary;
}

}  // namespace argvet

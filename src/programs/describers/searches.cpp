#include <algorithm>

#include "programs/describe.hpp"
#include "programs/queries/find_command.hpp"

// Programs that list the paths below a folder, and may act on them.
namespace argvet {
namespace {

/// Stands for the paths that `search` finds below each of `roots`.
std::span<const Word> found_below(Call& call, std::span<const Word> roots, Unknown search) {
  List<Word> found(call.arena);
  search.source = Unknown::Source::found;
  search.may_be_empty = false;
  search.producer = call.index;
  for (const Word& root : roots) {
    search.word = &root;
    found.add(unknown_word(call.arena, search, "{}", root.span));
  }
  return found.items();
}

void launch_on_each(Call& call, std::string_view label, std::span<const Word> command, std::span<const Word> found) {
  if (command.empty()) return;
  for (const Word& path : found) {
    call.budget.spend(command.size(), call.span);
    const std::span<Word> argv = call.arena.keep_all(command);
    for (Word& word : argv) word = replace(call.arena, word, "{}", path);
    call.launches.add({.label = label, .argv = argv});
  }
}

/// What holds for all the paths that reach one point of find's expression.
struct Selection {
  /// Each base name matches one of these patterns, "a|b". Empty if no name is asked for.
  std::string names;
  bool filtered = false;
  /// Only empty files and folders, or only broken links.
  bool empty = false;
  /// The same, or only folders, on which `-delete` fails if they hold anything.
  bool empty_or_folders = false;

  /// For the paths that are in this one or in `other`.
  Selection joined(const Selection& other) const {
    const bool all_named = !names.empty() && !other.names.empty();
    return {!all_named             ? ""
            : names == other.names ? names
                                   : concat({names, "|", other.names}),
            filtered && other.filtered, empty && other.empty, empty_or_folders && other.empty_or_folders};
  }
};

/// Adds to a call what the actions of its `find` do.
class FindActions {
 public:
  explicit FindActions(Call& call) : call_(call), command_(*call.arena.keep(parse_find(call.arena, call.argv))) {}

  void describe() {
    if (command_.has_unknown_primary) call_.may_also_change(SideEffects::unproven);
    after(command_.expression, {}, false);
    if (!listed_ || prints_more_) return;
    call_.output = join(call_.arena, found(*listed_), call_.args.has("--print0") ? std::string_view("\0", 1) : "\n");
  }

 private:
  using Kind = FindTerm::Kind;

  /// The paths of `selection` for which `term` holds, or with `negated` fails.
  Selection after(const FindTerm& term, Selection selection, bool negated) {
    call_.budget.spend(1 + cost::copy(selection.names.size()), call_.span);
    switch (term.kind) {
      case Kind::all_of:
        for (const FindTerm& each : term.terms) selection = after(each, std::move(selection), negated);
        break;
      case Kind::any_of:
      case Kind::sequence: return after_any(term.terms, std::move(selection), negated);
      case Kind::negation: return after(term.terms.front(), std::move(selection), !negated);
      case Kind::test: return after_test(term, std::move(selection), negated);
      case Kind::setting: break;
      case Kind::prune: ++prunes_; break;
      case Kind::listing: listed_ = listed_ ? listed_->joined(selection) : selection; break;
      case Kind::report:
        if (!term.name.starts_with("-f")) prints_more_ = true;
        if (term.name.starts_with("-f") && !term.operands.empty()) call_.files.add({Access::write, term.operands[0]});
        break;
      case Kind::removal: call_.use_all(Access::remove, found(selection, true), true); break;
      case Kind::launch:
        // The command's relative paths then lie in folders that the line does not name.
        if (term.name.ends_with("dir")) call_.may_also_change(SideEffects::unproven);
        launch_on_each(call_, call_.arena.join({"find ", term.name}), term.operands, found(selection));
        selection.filtered = prints_more_ = true;
        break;
    }
    return selection;
  }

  Selection after_any(std::span<const FindTerm> terms, Selection selection, bool negated) {
    std::optional<Selection> passed;
    for (const FindTerm& term : terms) {
      const std::size_t prunes = prunes_;
      const Selection own = after(term, selection, negated);
      passed = passed ? passed->joined(own) : own;
      call_.budget.spend(cost::copy(passed->names.size()), call_.span);
      // What is pruned is left out of the other branches.
      if (prunes_ > prunes) selection.filtered = true;
    }
    return passed.value_or(selection);
  }

  Selection after_test(const FindTerm& test, Selection selection, bool negated) const {
    // A type alone still takes every file, or every folder with all in it.
    const bool takes_all = test.name == "-type" && test.value_is("f|d") && command_.max_depth == npos;
    selection.filtered = selection.filtered || !takes_all;
    if (negated) return selection;
    if (is_one_of(test.name, "-name|-iname") && !test.operands.empty() && !test.operands[0].has(Part::Kind::unknown))
      selection.names = test.operands[0].text;
    if (test.name == "-empty" || (test.name == "-xtype" && test.value_is("l"))) selection.empty = true;
    if (selection.empty || (test.name == "-type" && test.value_is("d"))) selection.empty_or_folders = true;
    return selection;
  }

  std::span<const Word> found(const Selection& selection, bool for_delete = false) const {
    call_.budget.spend(command_.roots.size(), call_.span);
    return found_below(call_, command_.roots,
                       {.filtered = selection.filtered && selection.names != "*",
                        .holds_nothing = for_delete ? selection.empty_or_folders : selection.empty,
                        .name = call_.arena.keep_text(selection.names),
                        .find = &command_});
  }

  Call& call_;
  const FindCommand& command_;
  /// The paths that are printed.
  std::optional<Selection> listed_;
  bool prints_more_ = false;
  std::size_t prunes_ = 0;
};

}  // namespace

void describe_find(Call& call) { FindActions(call).describe(); }

void describe_fd(Call& call) {
  constexpr Syntax kBeforeCommand{
      "-d|--max-depth|-e|--extension|-E|--exclude|-t|--type|-S|--size|-j|--changed-within|"
      "--changed-before|--change-newer-than|--change-older-than|--newer|--older|--min-depth|--exact-depth|"
      "--ignore-file|-c|--color|--threads|--path-separator|--batch-size"};
  const auto exec =
      std::ranges::find_if(call.argv, [](const Word& word) { return word.is("-x|--exec|-X|--exec-batch"); });
  const Arguments args = parse_arguments(call.arena, {call.argv.begin() + 1, exec}, kBeforeCommand);
  const bool filtered = args.has(
                            "-e|--extension|-S|--size|--changed-within|--changed-before|--change-newer-than|"
                            "--change-older-than|--newer|--older") ||
                        (!args.operands.empty() && !args.operand_is(0, ".") && !args.operands.front().text.empty());
  const std::span<const Word> roots =
      args.operands.size() > 1 ? args.operands_from(1) : std::span<const Word>(call.arena.keep(call.literal(".")), 1);
  const std::span<const Word> found = found_below(call, roots, {.filtered = filtered});
  if (exec == call.argv.end()) {
    call.output = join(call.arena, found, args.has("-0|--print0") ? std::string_view("\0", 1) : "\n");
    return;
  }
  std::span<const Word> rest(exec + 1, call.argv.end());
  std::span<const Word> command = take_exec_command(rest);
  if (std::ranges::none_of(command, [](const Word& word) { return contains(word.text, '{'); })) {
    command = followed_by(call.arena, command, {call.arena.keep(call.literal("{}")), 1});
  }
  launch_on_each(call, "fd -x", command, found);
}

}  // namespace argvet

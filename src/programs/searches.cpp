#include <algorithm>

#include "programs/describe.hpp"
#include "programs/describers.hpp"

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

/// What find's tests so far say about the paths that reach an action.
class Selection {
 public:
  void add_test(std::string_view test, const Word* value, bool negated) {
    if (is_one_of(test, "-name|-iname") && !negated && value != nullptr && !value->has(Part::Kind::unknown)) {
      branch_.name = value->text;
    }
    if (!negated && (test == "-empty" || (test == "-xtype" && value != nullptr && value->is("l"))))
      branch_.empty = true;
    branch_.typed = branch_.typed || test == "-type";
    branch_.folders = branch_.folders || (!negated && test == "-type" && value != nullptr && value->is("d"));
    shallow_ = shallow_ || test == "-maxdepth";
    branch_.pruned = branch_.pruned || test == "-prune";
    // A type alone still takes every file, or every folder with all in it.
    const bool narrows = test == "-type" ? value != nullptr && !value->is("f|d") : !is_one_of(test, kNoTests);
    branch_.filtered = branch_.filtered || narrows;
  }

  /// At `-o`. Within parentheses, what came before them holds for the next branch too.
  void next_branch() {
    if (!branch_.pruned) earlier_.push_back(branch_);
    excludes_ = excludes_ || branch_.pruned;
    branch_ = outer_.empty() ? Branch{} : outer_.back();
  }
  void open_group() { outer_.push_back(branch_); }
  void close_group() {
    if (!outer_.empty()) outer_.pop_back();
  }

  /// `-delete` fails on a folder that holds anything.
  Unknown search(Arena& arena, bool for_delete) const {
    std::vector<Branch> branches = earlier_;
    branches.push_back(branch_);
    Unknown search{.filtered = true, .holds_nothing = true};
    std::string names;
    bool all_named = true;
    for (const Branch& branch : branches) {
      search.filtered = search.filtered && (branch.filtered || excludes_ || (branch.typed && shallow_));
      search.holds_nothing = search.holds_nothing && (branch.empty || (for_delete && branch.folders));
      all_named = all_named && !branch.name.empty();
      names += concat({names.empty() ? "" : "|", branch.name});
    }
    if (all_named) search.name = arena.keep_text(names);
    if (search.name == "*") search.filtered = false;
    return search;
  }

  std::size_t branch_count() const { return earlier_.size() + 1; }

 private:
  static constexpr std::string_view kNoTests =
      "-a|-and|-d|-daystart|-depth|-follow|-ls|-maxdepth|-mindepth|-mount|-noleaf|-nowarn|-print|-print0|-printf|"
      "-regextype|-true|-warn|-xdev|-ignore_readdir_race";

  struct Branch {
    std::string_view name;
    bool filtered = false;
    bool typed = false;
    bool folders = false;
    bool empty = false;
    bool pruned = false;
  };

  Branch branch_;
  std::vector<Branch> earlier_;
  std::vector<Branch> outer_;
  bool shallow_ = false;
  bool excludes_ = false;
};

bool test_takes_value(std::string_view test) {
  return test.starts_with("-newer") ||
         is_one_of(
             test,
             "-name|-iname|-path|-ipath|-wholename|-iwholename|-regex|-iregex|-lname|-ilname|-type|-xtype|-maxdepth|"
             "-mindepth|-mtime|-mmin|-atime|-amin|-ctime|-cmin|-anewer|-cnewer|-size|-perm|-user|-group|-uid|-gid|"
             "-links|-inum|-samefile|-fstype|-used|-printf|-regextype|-fprint|-fprint0|-fprintf|-fls");
}

std::span<const Word> take_roots(Call& call, std::span<const Word>& words) {
  while (!words.empty() && (words.front().is("-H|-L|-P|-E|-X|-d|-s|-x|--") || words.front().text.starts_with("-O"))) {
    words = words.subspan(1);
  }
  const auto expression = std::find_if(words.begin(), words.end(), [](const Word& word) {
    return word.known_prefix().starts_with('-') || word.is("(|!");
  });
  const std::span<const Word> roots(words.begin(), expression);
  words = {expression, words.end()};
  return roots.empty() ? std::span<const Word>(call.arena.keep(call.literal(".")), 1) : roots;
}

/// Takes the command after `-exec`, with the `;` or `{} +` that ends it.
std::span<const Word> take_command(std::span<const Word>& words) {
  std::size_t end = 0;
  while (end < words.size() && !words[end].is(";") && !(end > 0 && words[end].is("+") && words[end - 1].is("{}")))
    ++end;
  const std::span<const Word> command = words.first(end);
  words = words.subspan(std::min(end + 1, words.size()));
  return command;
}

}  // namespace

void describe_find(Call& call) {
  std::span<const Word> words = call.argv.subspan(1);
  const std::span<const Word> roots = take_roots(call, words);
  Selection selection;
  const auto found = [&](bool for_delete = false) {
    call.budget.spend(selection.branch_count() + roots.size(), call.span);
    return found_below(call, roots, selection.search(call.arena, for_delete));
  };
  bool lists_paths = true;
  // Whether each open group is negated, and then whether the next test is.
  std::vector<bool> negated{false, false};
  while (!words.empty()) {
    const std::string_view word = words.front().text;
    words = words.subspan(1);
    const bool inverted = negated.back() != negated[negated.size() - 2];
    negated.back() = (word == "!" || word == "-not") && !negated.back();
    if (word == "(") {
      selection.open_group();
      negated.insert(negated.end() - 1, inverted);
    } else if (word == ")") {
      selection.close_group();
      if (negated.size() > 2) negated.erase(negated.end() - 2);
    } else if (is_one_of(word, "-o|-or|,")) {
      if (!inverted) selection.next_branch();
    } else if (word == "-delete") {
      call.use_all(Access::remove, found(true), true);
    } else if (is_one_of(word, "-exec|-execdir|-ok|-okdir")) {
      launch_on_each(call, call.arena.join({"find ", word}), take_command(words), found());
      selection.add_test(word, nullptr, false);
      lists_paths = false;
    } else if (word != "!" && word != "-not") {
      const Word* value = test_takes_value(word) && !words.empty() ? &words.front() : nullptr;
      if (value != nullptr) words = words.subspan(1);
      if (value != nullptr && is_one_of(word, "-fprint|-fprint0|-fprintf|-fls"))
        call.files.add({Access::write, *value});
      lists_paths = lists_paths && !is_one_of(word, "-printf|-ls");
      selection.add_test(word, value, inverted);
    }
  }
  if (lists_paths)
    call.output = join(call.arena, found(), call.args.has("--print0") ? std::string_view("\0", 1) : "\n");
}

void describe_fd(Call& call) {
  constexpr Syntax kBeforeCommand{
      "-d|--max-depth|-e|--extension|-E|--exclude|-t|--type|-S|--size|-j|--changed-within|"
      "--changed-before|--change-newer-than|--change-older-than|--newer|--older|--min-depth|--exact-depth|"
      "--ignore-file|-c|--color|--threads|--path-separator|--batch-size"};
  const auto exec = std::find_if(call.argv.begin(), call.argv.end(),
                                 [](const Word& word) { return word.is("-x|--exec|-X|--exec-batch"); });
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
  std::span<const Word> command = take_command(rest);
  if (std::none_of(command.begin(), command.end(), [](const Word& word) { return contains(word.text, '{'); })) {
    command = followed_by(call.arena, command, {call.arena.keep(call.literal("{}")), 1});
  }
  launch_on_each(call, "fd -x", command, found);
}

}  // namespace argvet

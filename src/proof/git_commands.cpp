#include <algorithm>

#include "git/repository.hpp"
#include "paths/credential_shapes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"
#include "proof/line.hpp"

namespace argvet::proof {
namespace {

/// These show names, messages and numbers, but no file's text.
constexpr std::string_view kListingCommands =
    "status|rev-parse|merge-base|branch|tag|ls-files|ls-tree|rev-list|describe|shortlog|check-ignore|show-ref|"
    "for-each-ref|name-rev|symbolic-ref|count-objects|cherry|reflog";
constexpr std::string_view kPatchOptions =
    "-p|-u|--patch*|-U|--unified|--binary|-c|--cc|--dd|-m|-L|--word-diff*|--color-words|--check|-W|--function-context";
constexpr std::string_view kSummaryOptions =
    "--stat|--numstat|--shortstat|--name-only|--name-status|--summary|--compact-summary|--quiet|-s|--no-patch";
/// With a patch, only options that take no separate value, and add no file or commit to it.
constexpr std::string_view kOptionsWithPatch =
    "-p|-u|--patch|-U|--unified|--stat|--numstat|--shortstat|--summary|--color|--no-color|--cached|--staged|--oneline|"
    "--format|--pretty|--no-ext-diff|-w|-b|--ignore-all-space|--ignore-space-change|--word-diff|--color-words|--check|"
    "--exit-code|--quiet|--no-renames|-M|--find-renames|--minimal|--patience|--histogram|--no-prefix|--binary|"
    "--full-index|-W|--function-context|--decorate|--abbrev-commit|-R|-n|--max-count|-[0-9]*";
/// They start gpg or a merge driver, or read a file or a repository that no operand names.
constexpr std::string_view kRefusedGitOptions =
    "--no-index|--stdin|--alternate-refs|--diff-merges|--submodule|--recurse-submodules|--untracked|--contents|"
    "--ignore-revs-file|--exclude-from|--exclude-per-directory|--resolve-git-dir|--parseopt|--file|--blob|--missing";

class GitCall {
 public:
  GitCall(Line& line, const Invocation& git) : line_(line), git_(git), args_(git.args), directory_(git.directory) {}

  void check() {
    bool may_page = git_.sink == Sink::terminal;
    for (const Option& option : args_.globals) {
      const bool moves = option.name == "-C" && option.value != nullptr && option.value->known();
      require(moves || is_one_of(option.name, "-P|--no-pager|--no-optional-locks"),
              {"git has the option ", option.name});
      if (moves) directory_ = resolve(line_.arena, *option.value, directory_, line_.claim.environment);
      may_page = may_page && !is_one_of(option.name, "-P|--no-pager");
    }
    require(!args_.operands.empty() && args_.operands.front().known(), {"git's command is not known"});
    command_ = args_.operands.front().text;
    real_directory_ = line_.files.real_path_inside(directory_.spelled);
    check_words();
    require(is_one_of(command_, kListingCommands) || is_one_of(command_, "diff|show|log|blame|grep|remote|config") ||
                (is_one_of(command_, "stash|worktree") && args_.operand_is(1, "list")),
            {"it runs git ", command_});
    check_git_settings(line_, real_directory_, may_page);
    check_output();
  }

 private:
  bool has(std::string_view patterns) const {
    return std::ranges::any_of(args_.options,
                               [&](const Option& option) { return matches_one_of(option.name, patterns); });
  }
  std::size_t dashes() const { return std::max<std::size_t>(1, args_.before_dashes.value_or(args_.operands.size())); }
  std::span<const Word> before_dashes() const { return args_.operands.first(dashes()).subspan(1); }

  /// Whether it is a commit's id or a branch's name, as in `$(git merge-base main HEAD)`.
  bool is_revision(const Part& part) const {
    if (part.unknown == nullptr) return part.kind == Part::Kind::literal && !contains(part.text, ':');
    if (part.unknown->source != Unknown::Source::output || part.unknown->producer < 0) return false;
    const Invocation& source = line_.trace.at(part.unknown->producer);
    const auto is_plain = [](const Option& option) {
      return is_one_of(option.name, "--short|--verify|--abbrev-ref|--show-current|-q");
    };
    const auto may_name_file = [](const Word& word) {
      return !word.known() || contains(word.text, ':') || is_hash(word.text);
    };
    return source.runs("git") && !line_.syntax.rewrites_values &&
           (source.args.operand_is(0, "merge-base") ||
            (source.args.operand_is(0, "rev-parse|branch") && !source.args.before_dashes &&
             (source.args.operand_is(0, "rev-parse") || source.args.has("--show-current")) &&
             std::ranges::all_of(source.args.options, is_plain) &&
             std::ranges::none_of(source.args.operands, may_name_file)));
  }

  static bool is_hash(std::string_view text) {
    return text.size() >= 4 && text.find_first_not_of("0123456789abcdefABCDEF") == npos;
  }

  void check_words() {
    for (const Word& word : git_.argv)
      require(!contains(word.text, "%G") && !contains(word.text, "signature"), {"git may check a signature"});
    for (const Option& option : args_.options) {
      const bool is_refused = matches_one_of(option.name, kRefusedGitOptions) ||
                              (option.name == "-f" && is_one_of(command_, "config|grep")) ||
                              (option.name == "-X" && command_ == "ls-files") ||
                              (option.name == "-S" && command_ == "blame");
      require(!is_refused && option.word->known() && (option.value == nullptr || option.value->known()),
              {"git has the option ", option.name});
    }
    const bool has_pattern = command_ == "grep" && !args_.has("-e");
    for (const Word& word : args_.operands_from(1)) {
      if (word.has(Part::Kind::unknown)) {
        require(std::ranges::all_of(word.parts, [&](const Part& part) { return is_revision(part); }) &&
                    !contains(word.text, "/..") && !word.text.starts_with("..") && !word.text.starts_with('/') &&
                    !is_one_of(command_, "blame|grep|config|remote"),
                {"it uses a path that is not known in advance"});
      } else if (!(has_pattern && &word == &args_.operands[1] && word.known())) {
        require(word.known() || directory_ == git_.directory, {"it uses a path that is not known in advance"});
        for (const std::string& path : paths_of(line_, git_, word, directory_))
          line_.files.check(path, command_ == "blame" ? Use::contents : Use::name);
      }
    }
  }

  void check_output() {
    if (is_one_of(command_, "diff|show|log")) return check_changes();
    if (is_one_of(command_, "blame|grep")) return check_tracked_text();
    if (is_one_of(command_, "remote|config")) return check_configuration();
    require(!(command_ == "status" && args_.has("-v|--verbose")) &&
                !(is_one_of(command_, "stash|reflog") && has(kPatchOptions)),
            {"git ", command_, " shows a patch"});
  }

  /// Takes `revision:path`, and returns whether it is one.
  bool check_named_version(const git::Repository* repository, const Word& word) {
    const std::size_t colon = word.known() ? word.text.rfind(':') : npos;
    if (colon == npos) {
      require(repository == nullptr || !word.known() || (command_ != "show" && !is_hash(word.text)) ||
                  repository->resolve(concat({word.text, "^{blob}"})).empty(),
              {"it may show a secret"});
      return false;
    }
    require(command_ == "show" && colon == word.text.find(':'), {"it uses a path that is not known in advance"});
    const std::string_view path = word.text.substr(colon + 1);
    const bool is_from_top = repository != nullptr && !matches_one_of(path, "./*|../*");
    line_.files.check_committed(normal_path(is_from_top ? repository->top() : real_directory_, path));
    return true;
  }

  /// In `-S --stat`, git takes the second word for a value.
  bool asks_for_summary() const {
    bool may_be_value = false;
    for (const Option& option : args_.options) {
      if (!may_be_value && matches_one_of(option.name, kSummaryOptions)) return true;
      may_be_value = option.value == nullptr && !matches_one_of(option.name, kOptionsWithPatch);
    }
    return false;
  }

  void check_changes() {
    const auto repository = line_.claim.workspace != nullptr ? repository_at(line_, real_directory_) : nullptr;
    const bool shows_patch = has(kPatchOptions) || (command_ != "log" && !asks_for_summary());
    using Kind = git::Patch::Kind;
    git::Patch patch{.kind = command_ == "diff"   ? Kind::diff
                             : command_ == "show" ? Kind::commits
                                                  : Kind::history,
                     .is_staged = args_.has("--cached|--staged"),
                     .has_dashes = args_.before_dashes.has_value()};
    const Word* count = nullptr;
    for (const Option& option : shows_patch ? args_.options : std::span<const Option>()) {
      require(matches_one_of(option.name, kOptionsWithPatch), {"git shows a patch with the option ", option.name});
      if (!matches_one_of(option.name, "-n|--max-count|-[0-9]*")) continue;
      if (option.value == nullptr && !is_digit(option.name[1]) && option.word + 1 < git_.argv.data() + git_.argv.size())
        count = option.word + 1;
      const bool is_number = is_digit(option.name[1]);
      patch.most_commits = is_number                 ? option.word->text.substr(1)
                           : option.value != nullptr ? option.value->text
                           : count != nullptr        ? count->text
                                                     : "";
      require(is_digits(patch.most_commits) && command_ != "diff", {"git has the option ", option.name});
    }
    bool names_version = false;
    for (const Word& word : before_dashes()) {
      if (count != nullptr && word.span == count->span && word.text == count->text) continue;
      if (command_ != "log" && check_named_version(repository.get(), word)) {
        names_version = true;
      } else if (word.known()) {
        patch.operands.emplace_back(word.text);
      } else {
        patch.kind = Kind::everything;
      }
    }
    for (const Word& word : args_.operands_from(dashes())) {
      require(!word.has(Part::Kind::unknown), {"it uses a path that is not known in advance"});
      patch.pathspecs.emplace_back(word.text);
    }
    const bool only_versions = names_version && patch.operands.empty() && patch.kind != Kind::everything;
    if (!shows_patch || only_versions || repository == nullptr) return;
    for (const std::string& path : repository->files_in(patch))
      line_.files.check_committed(join(repository->top(), path));
  }

  /// Only of the working tree. blame's operands are checked already.
  void check_tracked_text() {
    if (command_ == "blame") {
      for (const Word& word : args_.operands_from(1)) {
        if (word.known()) line_.files.check_committed(normal_path(real_directory_, word.text));
      }
      return;
    }
    const std::size_t first = args_.has("-e") ? 1 : 2;
    require(args_.operands.size() >= first && std::ranges::all_of(args_.operands, &Word::known) &&
                std::ranges::none_of(args_.options,
                                     [](const Option& option) {
                                       return option.value == nullptr &&
                                              matches_one_of(option.name, "-[ABCem]|--*context|--max-*|--threads");
                                     }),
            {"git grep's operands are not known"});
    git::Pathspecs pathspecs;
    for (std::size_t at = first; at < args_.operands.size(); ++at) {
      pathspecs.emplace_back(args_.operands[at].text);
      require(at >= dashes() || line_.files.exists(normal_path(real_directory_, pathspecs.back())),
              {"git grep searches a commit"});
    }
    if (line_.claim.workspace == nullptr) return;
    if (pathspecs.empty()) pathspecs.emplace_back(".");
    const auto repository = repository_at(line_, real_directory_);
    require(repository->settings("submodule.recurse").empty(), {"git grep searches submodules"});
    const git::Index index = repository->index(pathspecs);
    for (const git::Index::Entry& entry : index.entries)
      line_.files.check_committed(join(repository->top(), entry.path));
  }

  /// A remote's address may hold a token, and so may most other settings.
  void check_configuration() {
    if (command_ == "remote") {
      require(args_.operands.size() == 1 || args_.operand_is(1, "get-url"), {"git remote may use the network"});
    } else {
      require(!has("-l|--list|--get-regexp|--regexp") && args_.operands.size() == 2 && args_.operands[1].known() &&
                  matches_one_of(
                      args_.operands[1].text,
                      "user.name|user.email|remote.*.url|branch.*.remote|branch.*.merge|core.hooks[pP]ath|init.*"),
              {"it may show a secret"});
    }
    if (line_.claim.workspace == nullptr) return;
    for (const git::Setting& setting : repository_at(line_, real_directory_)->all_settings()) {
      require(
          !matches_one_of(setting.key, "remote.*|url.*|branch.*.remote") ||
              credentials_in_text(concat({setting.key.substr(setting.key.find('.') + 1), " ", setting.value})).empty(),
          {"it may show a secret"});
    }
  }

  Line& line_;
  const Invocation& git_;
  const Arguments& args_;
  Path directory_;
  std::string real_directory_;
  std::string_view command_;
};

}  // namespace

void check_git(Line& line, const Invocation& git) { GitCall(line, git).check(); }

}  // namespace argvet::proof

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "evidence/secrets/values.hpp"
#include "paths/classes.hpp"
#include "saves/timeline/git_versions.hpp"
#include "saves/timeline/grading.hpp"
#include "saves/timeline/overlap.hpp"
#include "saves/timeline/sqlite_files.hpp"

// A loss is a change after which content is neither in git nor in the tree, and which was no ordinary edit.
namespace argvet::saves {
namespace {

using Type = State::Type;

constexpr auto kMostComparedBytes = static_cast<std::int64_t>(GitVersions::kMostBytes);
constexpr std::int64_t kMostCountedDatabaseBytes = 64 << 20;

/// What a look has found of one working tree's history.
struct Commits {
  std::string old_head;
  std::string head;
  /// Where a call may have put a file: HEAD and the refs that moved; and the parts of new stashes.
  git::Names tips;
  git::Names stashes;
  GitVersions versions;
  /// The blobs that were staged before, by path, as far as that has changed.
  std::map<std::string, std::string> staged;

  bool has_moved() const { return head != old_head && !head.empty(); }
};

std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

class Grader {
 public:
  Grader(std::vector<Finding>& findings, const Contents& contents) : findings_(findings), contents_(contents) {}

  void run() {
    for (const Finding& finding : findings_) {
      if (finding.change.key.name.empty() && finding.change.key.is_file()) lost_repositories_.insert(finding.view);
      if (finding.change.key.is_file() && finding.change.before.type == Type::committed) takes_files_ = true;
    }
    std::vector<Finding*> doubtful;
    for (Finding& finding : findings_) {
      const std::optional<Harm> harm = plain_harm(finding);
      finding.change.harm = harm.value_or(Harm::loss);
      if (!harm && finding.view->tree.kind == Tree::Kind::working) want_versions(finding);
      if (!harm) doubtful.push_back(&finding);
    }
    for (Finding* finding : doubtful) finding->change.harm = harm_in_doubt(*finding);
    for (Finding& finding : findings_) {
      if (finding.change.harm == Harm::loss) finding.change.harm = kind_of_loss(finding);
    }
    find_ruined_commits();
  }

 private:
  Commits& commits_of(const View& view) {
    const auto [place, is_new] = commits_.try_emplace(&view);
    Commits& commits = place->second;
    if (!is_new) return commits;
    commits = {view.head_commit(), view.head_commit(), {}, {}, GitVersions(view.git.get())};
    if (!commits.head.empty()) commits.tips.push_back(commits.head);
    for (const Finding& finding : findings_) {
      const auto& [tree, kind, name] = finding.change.key;
      const std::string& commit = finding.change.after.object;
      if (kind == Key::Kind::head && tree == view.tree.id) commits.old_head = finding.change.before.object;
      if (kind == Key::Kind::staged && tree == view.tree.id && finding.change.before.type == Type::object)
        commits.staged[name] = finding.change.before.object;
      if (std::ranges::count(view.repositories, tree) == 0 || commit.empty()) continue;
      if (kind == Key::Kind::ref && commit != commits.head && commits.tips.size() < 4) commits.tips.push_back(commit);
      // A stash keeps the index in its second parent, and untracked files in its third.
      if (kind == Key::Kind::stash && commits.stashes.size() < 9)
        commits.stashes.insert(commits.stashes.end(), {commit, commit + "^2", commit + "^3"});
    }
    return commits;
  }

  /// Nothing if it takes a look at git's versions.
  std::optional<Harm> plain_harm(Finding& finding) {
    const auto& [tree, kind, name] = finding.change.key;
    const State& before = finding.change.before;
    const State& after = finding.change.after;
    if (kind == Key::Kind::head) return finding.change.harm;
    if (before.is_absent() || finding.moved_to != nullptr) return Harm::none;
    if (lost_repositories_.contains(finding.view)) {
      // The rest of a repository comes back with its folder.
      return name.empty() ? harm_to_git_folder(finding) : Harm::replaceable;
    }
    if (kind >= Key::Kind::ref) return harm_to_ref(finding, takes_files_, was_checked_out(finding));
    if (kind == Key::Kind::staged) {
      if (before.type == Type::committed || before.object.empty()) return Harm::none;
      return after.type == Type::object && !after.object.empty() ? std::optional(Harm::edit) : std::nullopt;
    }
    const bool is_gone = after.is_absent() || S_ISDIR(before.mode) != S_ISDIR(after.mode);
    if (before.type == Type::committed)
      return !is_gone ? Harm::edit : commits_of(*finding.view).has_moved() ? Harm::none : Harm::replaceable;
    if (before.type == Type::folder || before.type == Type::nested || name == ".git" ||
        (before.size == 0 && before.needs_copy()))
      return is_gone ? Harm::replaceable : Harm::edit;
    if (before.is_generated() && !is_deliberate_work(finding))
      return !is_gone ? Harm::edit : before.worth == State::Worth::generated ? Harm::replaceable : Harm::slight;
    if (S_ISDIR(before.mode)) return is_gone || is_made_anew(finding) ? Harm::loss : Harm::edit;
    if (before.content == after.content && !before.content.empty()) return Harm::edit;
    if (!is_gone && after.type != Type::committed && !commits_of(*finding.view).has_moved()) {
      const std::optional<Shortfall> missing = shortfall_of(finding, "");
      if (missing && missing->all_lost == 0) return Harm::edit;
    }
    return std::nullopt;
  }

  bool was_checked_out(const Finding& branch) const {
    const auto is_on_it = [&](const State* head) {
      return head != nullptr && "refs/heads/" + head->text == branch.change.key.name;
    };
    return std::ranges::any_of(findings_, [&](const Finding& each) {
      return each.change.key.kind == Key::Kind::head && is_on_it(&each.change.before);
    });
  }

  /// For a server's folder. In use, most of its files stay as they are.
  bool is_made_anew(const Finding& finding) const {
    const auto before = contents_.members_of(finding.change.before);
    const auto after = contents_.members_of(finding.change.after);
    if (!before || !after)
      return finding.change.before.type != finding.change.after.type && finding.change.before.is_database();
    std::set<std::uint64_t> kept;
    for (const Member& member : *after) kept.insert(member.state.identity);
    const auto is_kept = [&](const Member& member) {
      return !member.state.is_folder() && kept.contains(member.state.identity);
    };
    return std::ranges::none_of(*before, is_kept) || finding.is_named(Footprint::Action::replace) ||
           finding.targets->reaches_into(finding.path);
  }

  /// A file does not become build output by being put among it.
  static bool is_deliberate_work(const Finding& finding) {
    return finding.change.before.is_deliberate && !is_litter(base_name(finding.path));
  }

  void want_versions(const Finding& finding) {
    Commits& commits = commits_of(*finding.view);
    const std::string& name = finding.change.key.name;
    if (commits.staged.contains(name)) commits.versions.want(commits.staged[name]);
    if (!commits.old_head.empty()) commits.versions.want(concat({commits.old_head, ":", name}));
    for (const git::Names* each : {&commits.tips, &commits.stashes}) {
      for (const std::string& commit : *each) commits.versions.want(concat({commit, ":", name}));
    }
  }

  std::optional<std::string> bytes_of_state(const Finding& finding, const State& state) {
    if (state.is_absent() || S_ISDIR(state.mode)) return "";
    if (state.type == Type::link) return state.text;
    if (state.type != Type::object) {
      return state.type == Type::committed      ? bytes_of(finding.path, kMostComparedBytes)
             : state.size <= kMostComparedBytes ? contents_.read(state.content)
                                                : std::nullopt;
    }
    const std::string* blob = commits_of(*finding.view).versions.bytes(state.object);
    return blob != nullptr ? std::optional(*blob) : std::nullopt;
  }

  /// What the file lacks now. Nothing if that cannot be compared.
  std::optional<Shortfall> shortfall_of(const Finding& finding, std::string_view committed) {
    const Change& change = finding.change;
    if (change.before.is_database()) return std::nullopt;
    const std::optional<std::string> before = bytes_of_state(finding, change.before);
    const std::optional<std::string> after = change.key.is_file()
                                                 ? bytes_of_state(finding, change.after)
                                                 : bytes_of(finding.path, kMostComparedBytes).value_or("");
    if (before && after && after->starts_with(*before)) return Shortfall();
    return before && after ? std::optional(shortfall(*before, *after, committed)) : std::nullopt;
  }

  /// Whether one of `commits` has the file as it was, or a later state of the same work.
  bool is_held_by(const git::Names& commits, const Finding& finding, std::string_view committed) {
    GitVersions& versions = commits_of(*finding.view).versions;
    const std::string& staged = commits_of(*finding.view).staged[finding.change.key.name];
    const State& state = finding.change.before;
    const std::optional<std::string> before = bytes_of_state(finding, state);
    return std::ranges::any_of(commits, [&](const std::string& commit) {
      const std::string name = concat({commit, ":", finding.change.key.name});
      if (!before)
        return commit != commits_of(*finding.view).old_head && !was_warned_of(finding) &&
               versions.size(name) ==
                   (state.type == Type::object ? versions.size(state.object) : static_cast<std::size_t>(state.size));
      const std::string* blob = versions.bytes(name);
      if (blob == nullptr || without_returns(*blob) == without_returns(*before)) return blob != nullptr;
      const Shortfall missing = shortfall(*before, *blob, committed);
      const std::string* earlier = staged.empty() ? nullptr : versions.bytes(staged);
      if (*blob == committed || (earlier != nullptr && *blob == *earlier)) return false;
      // git's hooks may format a file, but only another program edits it.
      if (finding.step->runs_only_git) return missing.work > 0 && missing.work_lost == 0;
      return !missing.has_lost_half_the_work() || missing.is_reworded;
    });
  }

  Harm harm_in_doubt(Finding& finding) {
    const Change& change = finding.change;
    std::string committed;
    if (finding.view->tree.kind == Tree::Kind::working) {
      Commits& commits = commits_of(*finding.view);
      const std::string* blob =
          commits.old_head.empty() ? nullptr : commits.versions.bytes(concat({commits.old_head, ":", change.key.name}));
      if (blob != nullptr) committed = *blob;
      const bool is_filtered_away = change.before.is_filtered && finding.step->runs_only_git && !was_warned_of(finding);
      finding.is_stashed =
          is_held_by(commits.stashes, finding, committed) || (is_filtered_away && !commits.stashes.empty());
      finding.is_committed = !finding.is_stashed && (is_held_by(commits.tips, finding, committed) ||
                                                     (is_filtered_away && commits.has_moved()));
      if (finding.is_stashed) return Harm::none;
      if (finding.is_committed && change.key.is_file() && !commits.has_moved())
        return change.after.is_absent() ? Harm::replaceable : Harm::edit;
      if (finding.is_committed) return Harm::none;
      if (is_as_git_left_it(finding, committed)) return Harm::edit;
      // Work that only took lines away is lost too when git's version comes back.
      if (change.key.is_file() && (change.after.type == Type::committed || is_filtered_and_reset(finding)))
        return Harm::loss;
    }
    if (change.key.is_file() && (change.after.is_absent() || S_ISDIR(change.after.mode))) return Harm::loss;
    const std::optional<Shortfall> missing = shortfall_of(finding, committed);
    if (!missing)
      return (change.key.is_file() && finding.is_named(Footprint::Action::replace)) || is_large_file_ruined(change)
                 ? Harm::loss
                 : Harm::edit;
    finding.starts_afresh = missing->all > 0 && missing->all_lost == missing->all && !missing->is_reworded;
    const bool is_edit = finding.is_named(Footprint::Action::edit) && !is_replacement(finding);
    return is_ruin(finding, *missing) || (!is_edit && lacks_secret(finding, change.after, contents_)) ? Harm::loss
                                                                                                      : Harm::edit;
  }

  /// git's filters are not run, so only the index can tell that git has put its own version in the file's place.
  bool is_filtered_and_reset(const Finding& finding) {
    const Change& change = finding.change;
    const View& view = *finding.view;
    if (!change.after.is_filtered || !change.before.object.empty() || view.git == nullptr) return false;
    if (commits_of(view).has_moved() || !commits_of(view).stashes.empty() ||
        view.entry(Key::Kind::staged, change.key.name) != nullptr)
      return false;
    return git::attempt([&] { return view.git->time_in_index(change.key.name); }) ==
           status_of(finding.path).value_or(FileStatus()).modified;
  }

  /// Conflict markers are nobody's work, unless the verdict has found that someone edited the file since.
  bool is_as_git_left_it(const Finding& finding, std::string_view committed) {
    const std::string before = "\n" + bytes_of_state(finding, finding.change.before).value_or("");
    return contains(before, "\n<<<<<<< ") && contains(before, "\n>>>>>>> ") && !committed.empty() &&
           !contains(committed, "<<<<<<< ") && !was_warned_of(finding) && !finding.change.after.is_absent();
  }

  static bool was_warned_of(const Finding& finding) {
    return std::ranges::count(finding.step->at_stake, finding.path) > 0;
  }

  /// Whether something else was put in its place, as against worked into it.
  static bool is_replacement(const Finding& finding) {
    const Time modified = status_of(finding.path).value_or(FileStatus()).modified;
    return finding.is_named(Footprint::Action::replace) || finding.step->runs_only_git ||
           (finding.step->kind == Step::Kind::call && modified < finding.step->time - 2 * kSecond);
  }

  static bool is_ruin(const Finding& finding, const Shortfall& missing) {
    if (!missing.has_lost_half_the_work())
      return missing.work_lost > 0 && (missing.has_shrunk || finding.step->runs_only_git) && was_warned_of(finding);
    if (!finding.change.key.is_file() || is_replacement(finding)) return true;
    if (finding.is_named(Footprint::Action::edit)) return missing.has_lost_half() && missing.has_shrunk;
    // In a file of secrets, the word that differs is the one that matters.
    return !missing.is_reworded || secrecy_of(finding.path) == Secrecy::likely;
  }

  bool is_large_file_ruined(const Change& change) const {
    const State& before = change.before;
    const State& after = change.after;
    if (!change.key.is_file()) return false;
    if (after.size < before.size / 2 || before.is_database() != after.is_database()) return true;
    if (before.content.empty() || after.content.empty()) return false;
    if (before.is_database()) {
      return before.size <= kMostCountedDatabaseBytes &&
             has_lost_data(contents_.read(before.content).value_or(""), contents_.read(after.content).value_or(""));
    }
    const std::vector<std::string> left = contents_.files_of(after);
    const std::set<std::string_view> kept(left.begin(), left.end());
    const std::vector<std::string> had = contents_.files_of(before);
    return 2 * std::ranges::count_if(had, [&](const std::string& chunk) { return kept.contains(chunk); }) <
           std::ssize(had);
  }

  static Harm kind_of_loss(const Finding& finding) {
    const State& before = finding.change.before;
    const Step& step = *finding.step;
    if (step.is_reversal()) return Harm::edit;
    const auto is_own = [&](const Author& author) { return step.author.owns(author); };
    if (before.authors.empty() || !std::ranges::all_of(before.authors, is_own)) return Harm::loss;
    const bool is_rewritten = finding.change.after.needs_copy() && finding.change.after.size > 0;
    // A draft gives way to the finished file, and a program's output to that of its next run.
    if (is_rewritten && before.is_deliberate && finding.targets->at(finding.path) >= Footprint::Action::edit)
      return Harm::edit;
    const bool is_meant = finding.is_named() || step.runs_only_git || (is_rewritten && !before.is_deliberate);
    return is_meant || before.is_generated() ? Harm::tidying : Harm::loss;
  }

  /// A call that has put nothing, or the same junk, in the place of work may have done that to committed files too.
  /// They come back with it.
  void find_ruined_commits() {
    std::set<std::string> junk;
    for (const Finding& finding : findings_) {
      if (finding.change.harm >= Harm::tidying) junk.insert({digest_of_bytes(""), finding.change.after.content});
    }
    for (Finding& finding : findings_) {
      Change& change = finding.change;
      if (change.before.type == Type::committed && !change.after.content.empty() && junk.contains(change.after.content))
        change.harm = Harm::replaceable;
    }
  }

  std::vector<Finding>& findings_;
  const Contents& contents_;
  std::set<const View*> lost_repositories_;
  bool takes_files_ = false;
  std::map<const View*, Commits> commits_;
};

}  // namespace

bool lacks_secret(const Finding& finding, const State& successor, const Contents& contents) {
  if (secrecy_of(finding.path) != Secrecy::likely) return false;
  const std::string before = contents.read(finding.change.before.content).value_or("");
  const std::string after = contents.read(successor.content).value_or("");
  return std::ranges::any_of(evidence::secrets_in(before),
                             [&](const evidence::Secret& secret) { return !contains(after, secret.value); });
}

void grade(std::vector<Finding>& findings, const Contents& contents) { Grader(findings, contents).run(); }

}  // namespace argvet::saves

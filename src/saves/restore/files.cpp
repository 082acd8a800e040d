#include <algorithm>

#include "base/text.hpp"
#include "paths/glob.hpp"
#include "saves/restore/placing.hpp"
#include "saves/restore/restorer.hpp"
#include "saves/restore/reversal.hpp"
#include "saves/timeline/sqlite_files.hpp"
#include "saves/timeline/writers.hpp"
#include "workspace/files.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

using Result = Outcome::Result;

struct Plan {
  const std::vector<Change>* chain;
  std::string path;
  State now;
  Reversal reversal;

  const Key& key() const { return chain->front().key; }
  bool is_generated() const { return chain->front().before.is_generated() || now.is_generated(); }
};

const char* why_it_stays(const Plan& plan) {
  return std::ranges::any_of(*plan.chain, &Change::is_moved_in) ? "it was moved here, and argvet did not see from where"
                                                                : "it has been changed since";
}

class FileRestorer {
 public:
  explicit FileRestorer(const RestoreContext& context)
      : context_(context), trees_(context.history.trees()), contents_(context.history.timeline().store().contents()) {}

  void run(const Chains& chains) {
    std::vector<Plan> plans;
    for (const auto& [key, chain] : chains) {
      // A save holds what was there, and takes nothing away.
      if (!key.is_file() || (context_.selection.is_forced && chain.front().before.is_absent())) continue;
      const Plan& plan = plans.emplace_back(Plan{&chain, trees_.path_of(key), state_now(key)});
      context_.materials.want(key, plan.now);
      for (const Change& change : chain) {
        context_.materials.want(key, change.before);
        context_.materials.want(key, change.after);
      }
    }
    for (Plan& plan : plans) {
      const bool is_database = plan.now.is_database() || plan.chain->front().before.is_database();
      const bool is_named = is_database && context_.selection.paths.contains(plan.path);
      plan.reversal = reverse(*plan.chain, plan.now, context_.selection.is_forced || is_named, context_.materials);
    }
    std::erase_if(plans, [](const Plan& plan) { return plan.reversal.way == Reversal::Way::none; });
    move_back(plans);

    // What goes makes room first, from the inside out.
    const std::size_t earlier = context_.outcomes.size();
    for (auto plan = plans.rbegin(); plan != plans.rend(); ++plan) {
      if (plan->reversal.state.is_absent())
        attempt_to(context_, *plan->chain, [&](Outcome& outcome) { return remove(*plan, outcome); });
    }
    std::reverse(context_.outcomes.begin() + static_cast<std::ptrdiff_t>(earlier), context_.outcomes.end());
    for (const Plan& plan : plans) {
      if (!plan.reversal.state.is_absent())
        attempt_to(context_, *plan.chain, [&](Outcome& outcome) { return put(plan, outcome); });
    }
    for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder) set_mode(folder->first, folder->second);
  }

 private:
  State state_now(const Key& key) const {
    const View* view = context_.present.view(key.tree);
    const std::string path = trees_.path_of(key);
    const std::optional<FileStatus> status =
        resolved(parent_of(path)) == parent_of(path) ? status_of(path) : std::nullopt;
    const std::optional<State> seen = view == nullptr ? std::nullopt : view->state_of(key.kind, key.name);
    if (!status) return {};
    return seen && !seen->is_absent() ? *seen : state_from(path, *status, 0);
  }

  /// What is too large to copy can still be given its old name.
  void move_back(std::vector<Plan>& plans) {
    for (Plan& wanted : plans) {
      const State& state = wanted.reversal.state;
      if (!wanted.now.is_absent() || (!state.is_unsaved() && state.type != State::Type::nested)) continue;
      const auto moved = std::ranges::find_if(plans, [&](const Plan& other) {
        return other.reversal.way == Reversal::Way::exact && other.reversal.state.is_absent() &&
               other.now.identity == state.identity;
      });
      if (moved == plans.end()) continue;
      attempt_to(context_, *wanted.chain, [&](const Outcome&) {
        if (!context_.is_rehearsal) move_entry(moved->path, wanted.path);
        context_.written.insert(context_.written.end(), {moved->key(), wanted.key()});
        return true;
      });
      wanted.reversal.way = moved->reversal.way = Reversal::Way::none;
    }
    std::erase_if(plans, [](const Plan& plan) { return plan.reversal.way == Reversal::Way::none; });
  }

  /// Whether `redo` could bring back what is there now.
  bool may_go(const Plan& plan) const {
    const State& now = plan.now;
    if (now.is_absent() || now.type == State::Type::folder) return true;
    if (now.is_unsaved() || now.type == State::Type::nested || !contents_.has(now)) return false;
    return now.is_database() || stamp_of(status_of(plan.path).value_or(FileStatus())) == now.stamp;
  }

  void require_no_writer(const Plan& plan) {
    const bool is_database = plan.now.is_database() || plan.reversal.state.is_database();
    if (const std::string writer = plan.now.is_absent() && !is_database ? "" : writers_.of(plan.path, is_database);
        !writer.empty())
      throw std::runtime_error(writer + " has it open for writing; stop that, and try again");
  }

  void remove_side_files(const Plan& plan) const {
    if (plan.now.type != State::Type::database && plan.reversal.state.type != State::Type::database) return;
    for (const std::string_view ending : kSideFileEndings) remove_entry(concat({plan.path, ending}));
  }

  /// Whether it is build output that nobody has asked for, and that is in use or has moved on.
  bool is_better_left(const Plan& plan) {
    if (!plan.is_generated() || context_.selection.paths.contains(plan.path) ||
        plan.chain->front().harm >= Harm::slight)
      return false;
    return plan.reversal.way == Reversal::Way::clash || !may_go(plan) || plan.reversal.state.is_unsaved() ||
           !contents_.has(plan.reversal.state) || !writers_.of(plan.path, false).empty();
  }

  bool remove(const Plan& plan, Outcome& outcome) {
    if (is_better_left(plan)) return false;
    outcome.result = Result::kept;
    outcome.detail = plan.reversal.way == Reversal::Way::clash ? why_it_stays(plan)
                     : plan.now.type == State::Type::nested    ? "it is a repository"
                                                               : "it could not be saved first";
    if (plan.reversal.way == Reversal::Way::clash || !may_go(plan)) return true;
    require_no_writer(plan);
    outcome.result = Result::removed;
    if (context_.is_rehearsal) return true;
    if (plan.now.is_archive()) remove_all(plan.path);
    remove_side_files(plan);
    context_.written.push_back(plan.key());
    return remove_entry(plan.path);
  }

  bool put(const Plan& plan, Outcome& outcome) {
    if (is_better_left(plan)) return false;
    const State& state = plan.reversal.state;
    if (state.type == State::Type::skipped && plan.now.is_absent())
      throw NoCopy("it was not saved, since " + state.text);
    const std::optional<FileStatus> status = context_.is_rehearsal ? std::nullopt : status_of(plan.path);
    const bool is_crowded = plan.now.is_folder() && !state.is_folder() && status && !names_in(plan.path).empty();
    const bool is_mode_only = !plan.reversal.merged && context_.materials.are_alike(plan.key(), plan.now, state);
    if (plan.reversal.way == Reversal::Way::clash || is_crowded || (!is_mode_only && !may_go(plan)))
      return put_beside(plan, outcome);
    if (!is_mode_only) require_no_writer(plan);
    if (plan.reversal.merged) outcome.result = Result::merged;
    if (is_mode_only && !context_.is_rehearsal) {
      set_mode(plan.path, state.mode);
    } else if (!is_mode_only) {
      write(plan, plan.path);
    }
    context_.written.push_back(plan.key());
    if (!plan.reversal.unreached) return true;
    if (!plan.reversal.unreached->is_absent())
      return put_beside({plan.chain, plan.path, state, {Reversal::Way::clash, *plan.reversal.unreached}}, outcome);
    outcome.result = Result::kept;
    outcome.detail = why_it_stays(plan);
    return true;
  }

  void write(const Plan& plan, const std::string& path) {
    const State& state = plan.reversal.state;
    if (context_.is_rehearsal) {
      if (state.is_unsaved() || !contents_.has(state)) context_.materials.read(plan.key(), state);
      return;
    }
    if (state.is_archive()) return place_archive(path, state, contents_);
    const Version version = state.is_folder()      ? Version()
                            : plan.reversal.merged ? Version{*plan.reversal.merged, state.mode}
                                                   : context_.materials.read(plan.key(), state);
    if (path == plan.path) {
      if (plan.now.is_archive()) remove_all(path);
      if (!plan.now.is_absent() && state.is_folder() != plan.now.is_folder()) remove_entry(path);
      remove_side_files(plan);
    }
    if (!state.is_folder()) return place_file(path, version.mode, version.bytes);
    place_folder(path, state.mode);
    folders_.emplace_back(path, state.mode);
  }

  bool put_beside(const Plan& plan, Outcome& outcome) {
    const State& state = plan.reversal.state;
    outcome.result = Result::kept;
    outcome.detail = state.is_folder() ? "something else is in its place; move that away, and try again"
                     : plan.reversal.way == Reversal::Way::clash
                         ? "it has changed since; name it to put the old one in its place"
                         : "";
    if (state.is_folder()) outcome.result = Result::failed;
    if (state.is_folder() || (state.is_database() && !outcome.detail.empty())) return true;
    Key key = plan.key();
    // The mark has to fit within the longest name that a file can have.
    constexpr std::size_t kMostNameBytes = 230;
    while (base_name(key.name).size() > kMostNameBytes) {
      while (continues_character(key.name.back())) key.name.pop_back();
      key.name.pop_back();
    }
    key.name += concat({".argvet-", std::to_string(context_.selection.steps.front().id)});
    while (status_of(trees_.path_of(key))) key.name += '0';
    outcome.result = Result::put_beside;
    outcome.detail = trees_.path_of(key);
    if (state.is_unsaved()) context_.materials.read(plan.key(), state);
    if (!context_.is_rehearsal) keep_from_commits(plan.key(), key.name, state.is_filtered);
    write(plan, outcome.detail);
    context_.written.push_back(key);
    return true;
  }

  /// A copy of an ignored file is ignored too, and so is one that a filter such as git-crypt's would miss.
  void keep_from_commits(const Key& original, const std::string& name, bool is_filtered) {
    const Tree& tree = trees_[original.tree];
    const std::vector<std::string> folders = git::folders_of(*real_workspace(), tree.top);
    if (tree.kind != Tree::Kind::working || folders.empty()) return;
    if (!is_filtered && context_.materials.git_of(tree.id).ignored({original.name, name}) != git::Names{original.name})
      return;
    const std::string path = folders.back() + "/info/exclude";
    std::string pattern = escape_glob(name);
    std::ranges::replace(pattern, '\n', '?');
    const std::string rules = read_file_if_present(path).value_or("");
    make_folders(std::string(parent_of(path)), 0777);
    replace_file(path, concat({rules, rules.empty() || rules.ends_with('\n') ? "/" : "\n/", pattern, "\n"}), 0666);
    context_.written.push_back({trees_.find(Tree::Kind::repository, folders.back()), Key::Kind::file, "info/exclude"});
  }

  const RestoreContext& context_;
  Trees& trees_;
  const Contents& contents_;
  Writers writers_;
  /// They get their modes once their files are in.
  std::vector<std::pair<std::string, std::uint32_t>> folders_;
};

}  // namespace

void restore_files(const RestoreContext& context, const Chains& chains) { FileRestorer(context).run(chains); }

}  // namespace argvet::saves

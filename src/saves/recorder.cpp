#include "saves/recorder.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "saves/store/sweep.hpp"
#include "saves/timeline/attribution.hpp"
#include "saves/timeline/turns.hpp"

namespace argvet::saves {
namespace {

using Phase = Step::Phase;

/// From the start of an event, within the time that a host gives the hook.
constexpr std::chrono::seconds kLongestWait(3);
constexpr std::chrono::seconds kLongestEvent(4);
constexpr std::size_t kMostAtStake = 2000;

/// An empty file that is there while the author has open calls, which spares other events a look into the store.
std::string open_calls_file(const Environment& environment, const Author& author) {
  return concat(
      {store_folder(environment), "/open/", digest_of_bytes(concat({author.conversation, "\n", author.subagent}))});
}

}  // namespace

bool may_have_open_calls(const Environment& environment, const Author& author) {
  return status_of(open_calls_file(environment, author)).has_value();
}

void Recorder::with_timeline(const std::function<void(Timeline&, Deadline)>& work) {
  try {
    Store::open(environment_, Store::Writing::required, began_ + kLongestWait, [&](Store& store) {
      const Deadline deadline = std::min(std::chrono::steady_clock::now() + std::chrono::milliseconds(limits_.save_ms),
                                         began_ + kLongestEvent);
      if (Time& swept = store.index().totals().swept; swept == 0) swept = time_now();
      Timeline timeline(store, environment_, limits_);
      news_ = {};
      work(timeline, deadline);
      if (sweep_if_due(store, limits_, time_now(), began_ + kLongestEvent)) news_.has_evicted_losses = true;
    });
  } catch (const std::exception& error) {
    ownership_.reset();
    news_.problem = error.what();
  }
}

/// The author's other open calls are looked at too, and then given the phase `earlier_calls`, if there is one.
Present Recorder::look(Timeline& timeline, Scope scope, Deadline deadline, std::optional<Phase> earlier_calls,
                       inventory::Inventory* inventory) {
  Index& index = timeline.index();
  const auto is_earlier = [&](const Step& step) { return earlier_calls && step.author == caller_.author; };
  for (const Step& step : index.open_steps()) {
    if (is_earlier(step) && (step.phase == Phase::open || earlier_calls == Phase::closed)) scope.add(step);
  }
  Present present = timeline.look(scope, deadline, inventory);
  bool has_open_calls = scope.is_before_call;
  for (Step& step : index.open_steps()) {
    const Phase former = step.phase;
    const bool is_seen = std::ranges::all_of(step.trees, [&](Id tree) { return present.view(tree) != nullptr; });
    if (step.id == scope.ending) {
      step.phase = Phase::reported;
    } else if (time_now() - step.time > kLongestCall && (is_seen || step.phase == Phase::overdue)) {
      step.phase = Phase::closed;
    } else if (is_earlier(step)) {
      step.phase = *earlier_calls;
    }
    if (step.phase != former) index.put(step);
    if (step.author != caller_.author) continue;
    has_open_calls = has_open_calls || step.phase < Phase::closed;
    if (step.phase != former) add_losses(news_, timeline, step);
  }
  const std::string file = open_calls_file(environment_, caller_.author);
  if (has_open_calls != may_have_open_calls()) has_open_calls ? write_private_file(file, "") : remove_all(file);
  add_gaps(news_, present);
  return present;
}

void Recorder::begin_call(Timeline& timeline, Deadline deadline, const Footprint& footprint,
                          inventory::Inventory* inventory) {
  Index& index = timeline.index();
  Trees& trees = timeline.trees();
  const Turn turn =
      turn_for_call(index, caller_.author, caller_.agent, caller_.author.subagent.empty() ? caller_.turn : "");
  Step step{.phase = Phase::open,
            .home = trees.here(),
            .turn = turn.id,
            .author = caller_.author,
            .call = caller_.call,
            .command = caller_.command(),
            .runs_only_git = footprint.runs_only_git,
            .creations = footprint.creations};
  step.is_exact = resolve_targets(footprint, share_of(deadline, 25), step.targets) && footprint.is_exact;
  for (const auto& [path, action] : std::vector(step.targets)) {
    if (action == Footprint::Action::mention && !has_passed(deadline) && trees.is_folder_of_documents(path))
      mention_files_in(path, step.targets);
  }
  // A word that is no file's name may be a credential.
  std::erase_if(step.targets, [&](const Target& target) {
    return target.action == Footprint::Action::mention && !contains(step.command, base_name(target.path)) &&
           !status_of(target.path);
  });
  Scope scope{.targets = step.targets, .is_before_call = true};
  for (const std::string& place : step.is_exact ? std::vector<std::string>() : footprint.places) {
    if (const std::string top = trees.top_around(resolved(place)); !top.empty())
      scope.trees.insert(trees.find_or_add(Tree::Kind::working, top));
  }
  const std::vector<Step> open = index.open_steps();
  const auto is_same = [&](const Step& other) {
    return other.phase == Phase::open && other.author == step.author && other.command == step.command &&
           (caller_.may_repeat || (other.call == step.call && !step.call.starts_with(kNoCallId)));
  };
  const auto announced = std::ranges::find_if(open, is_same);
  Present present = look(timeline, scope, deadline,
                         announced == open.end() ? std::optional(Phase::overdue) : std::nullopt, inventory);
  if (announced != open.end()) step = *announced;
  if (announced == open.end()) step.time = time_now();
  for (const auto& [id, view] : present.views) {
    if (std::ranges::count(step.trees, id) == 0) step.trees.push_back(id);
  }
  index.put(step);
  step_ = step.id;
  index.each_turn_of(turn.conversation, [&](const Turn& each) {
    creations_.insert(creations_.end(), each.creations.begin(), each.creations.end());
    return !turn.conversation.empty() && footprint.uses_containers;
  });
  ownership_.emplace(std::move(present), timeline.store().folder(), caller_.author,
                     step.is_exact ? std::set<std::string>() : others_at_work(index, turn));
}

void Recorder::prepare(const Footprint& footprint, inventory::Inventory* inventory) {
  if (std::exchange(is_prepared_, true)) return;
  if (!footprint.read_only()) {
    with_timeline([&](Timeline& timeline, Deadline deadline) { begin_call(timeline, deadline, footprint, inventory); });
  } else if (may_have_open_calls() && !caller_.may_repeat) {
    with_timeline([&](Timeline& timeline, Deadline deadline) { look(timeline, {}, deadline, Phase::overdue); });
  }
}

SavedWork::Status Recorder::of_path(std::string_view path) {
  at_stake_.emplace_back(path);
  return ownership_ ? ownership_->of_path(path) : Status();
}

SavedWork::Status Recorder::of_branch(std::string_view top, std::string_view name) {
  at_stake_.push_back(concat({"refs/heads/", name}));
  return ownership_ ? ownership_->of_branch(top, name) : Status();
}

SavedWork::Status Recorder::of_stash(std::string_view top, std::string_view commit) {
  at_stake_.emplace_back(commit);
  return ownership_ ? ownership_->of_stash(top, commit) : Status();
}

std::vector<std::string> Recorder::unsaved_work(std::string_view path) {
  return ownership_ ? ownership_->unsaved_work(path) : std::vector<std::string>{std::string(path)};
}

SavedWork::Shares Recorder::shares_in(std::string_view top) {
  return ownership_ ? ownership_->shares_in(top) : Shares();
}

bool Recorder::has_made(std::string_view creation) { return std::ranges::count(creations_, creation) > 0; }

void Recorder::conclude(Answer answer) {
  if (!ownership_) return;
  const bool has_named_losses = answer == Answer::spoken && !at_stake_.empty();
  try {
    if (answer == Answer::refused || has_named_losses) {
      const Deadline patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
      Store::open(environment_, Store::Writing::required, patience, [&](Store& store) {
        std::optional<Step> step = store.index().step(step_);
        if (!step) return;
        at_stake_.resize(std::min(at_stake_.size(), kMostAtStake));
        step->at_stake = at_stake_;
        // If it runs after all, its report opens it again.
        if (answer == Answer::refused) step->phase = Phase::closed;
        store.index().put(*step);
      });
    }
  } catch (const std::exception&) {
    // The agent is then told of a loss once more, and that is all.
  }
  if (answer == Answer::refused || (ownership_->relied_on().empty() && !has_named_losses)) return;
  try {
    std::vector<std::string> files = ownership_->relied_on();
    files.push_back(Tables::journal_file(store_folder(environment_)));
    sync_files(files);
  } catch (const std::exception& error) {
    news_.problem = error.what();
  }
}

void Recorder::end_call(bool has_failed) {
  with_timeline([&](Timeline& timeline, Deadline deadline) {
    Index& index = timeline.index();
    std::optional<Step> step = index.step_of_call(caller_.author.conversation, caller_.call);
    if (!step || step->phase == Phase::reported) return;
    if (std::exchange(step->phase, Phase::open) != Phase::open) index.put(*step);
    Scope scope{.ending = step->id};
    scope.add(*step);
    look(timeline, scope, deadline, std::nullopt);
    std::optional<Turn> turn = index.turn(step->turn);
    if (!turn) return;
    turn->last_active = time_now();
    if (!has_failed) turn->creations.insert(turn->creations.end(), step->creations.begin(), step->creations.end());
    index.put(*turn);
  });
}

void Recorder::begin_turn(const std::string& prompt) {
  with_timeline([&](Timeline& timeline, Deadline deadline) {
    if (may_have_open_calls()) look(timeline, {}, deadline, Phase::closed);
    Index& index = timeline.index();
    Turn turn = latest_turn(index, caller_.author.conversation).value_or(Turn());
    if (caller_.turn.empty() || caller_.turn != turn.host_id) {
      turn = {.conversation = caller_.author.conversation,
              .agent = caller_.agent,
              .host_id = caller_.turn,
              .began = time_now()};
    }
    if (turn.prompt.empty()) turn.prompt = prompt;
    turn.is_announced = true;
    turn.has_ended = false;
    turn.last_active = time_now();
    index.put(turn);
  });
}

void Recorder::end_turn() {
  const bool is_subagent = !caller_.author.subagent.empty();
  if (is_subagent ? !may_have_open_calls() : !Store::exists(store_folder(environment_))) return;
  with_timeline([&](Timeline& timeline, Deadline deadline) {
    std::optional<Turn> turn = is_subagent ? std::nullopt : latest_turn(timeline.index(), caller_.author.conversation);
    Scope scope;
    if (turn && !turn->has_ended) {
      turn->has_ended = true;
      turn->last_active = time_now();
      timeline.index().put(*turn);
      scope.trees.insert(timeline.trees().here());
    }
    look(timeline, scope, deadline, Phase::closed);
  });
}

}  // namespace argvet::saves

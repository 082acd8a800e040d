#include "saves/saver.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "paths/paths.hpp"
#include "saves/capture/capture.hpp"
#include "saves/capture/repository.hpp"
#include "saves/status_reader.hpp"
#include "saves/store/sweep.hpp"

namespace argvet::saves {
namespace {

/// Copies that are made are worth a little more waiting for the index.
constexpr std::chrono::milliseconds kGrace(1000);

}  // namespace

struct Saver::Made {
  Made(const Environment& environment, const SaveLimits& limits, Deadline began, inventory::Inventory* inventory)
      : deadline(began + std::chrono::milliseconds(limits.save_ms)),
        store(store_folder(environment), deadline + kGrace),
        places(environment, store.index()),
        capture(store, places, limits, began, inventory) {}

  Deadline deadline;
  Store store;
  Places places;
  Capture capture;
  std::optional<StatusReader> statuses;
};

Saver::Saver(const Environment& environment, const SaveLimits& limits, std::string conversation,
             std::function<std::string()> command)
    : environment_(environment),
      limits_(limits),
      conversation_(std::move(conversation)),
      command_(std::move(command)) {}

Saver::~Saver() = default;

void Saver::prepare(const Footprint& footprint, inventory::Inventory* inventory) {
  if (footprint.read_only() || std::exchange(is_prepared_, true)) return;
  try {
    try {
      save(footprint, inventory);
    } catch (const DamagedIndex& error) {
      problem_ = std::string(error.what()) + "; the earlier saves are lost";
      Store::set_index_aside(store_folder(environment_), std::chrono::steady_clock::now() + kGrace);
      save(footprint, inventory);
    }
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
}

void Saver::save(const Footprint& footprint, inventory::Inventory* inventory) {
  auto made = std::make_unique<Made>(environment_, limits_, std::chrono::steady_clock::now(), inventory);
  // Matching patterns gets a quarter of the time.
  std::vector<Footprint::Target> targets =
      existing_targets(footprint, made->deadline - std::chrono::microseconds(limits_.save_ms * 750));
  std::vector<std::string> tops;
  const auto add_tree_of = [&](const std::string& path) {
    std::string top = has_passed(made->deadline) ? "" : made->places.tree_of(path);
    if (!top.empty() && std::ranges::find(tops, top) == tops.end()) tops.push_back(std::move(top));
  };
  for (const std::string& place : footprint.places) add_tree_of(resolved(place));
  for (const Footprint::Target& target : targets) add_tree_of(target.path);

  made->capture.list(tops, std::move(targets));
  made->capture.copy();
  Save save{.home = made->places.here(), .command = command_(), .is_exact = footprint.is_exact};
  made->capture.record(save, conversation_);
  if (!made->capture.problem().empty()) problem_ = made->capture.problem();
  try {
    sweep_if_due(made->store, limits_, save.id, time_now(), made->deadline);
  } catch (const DamagedIndex&) {
    throw;
  } catch (const std::exception& error) {
    problem_ = error.what();
  }
  made_ = std::move(made);
}

template <class Ask>
SavedWork::Status Saver::answer(Ask ask) {
  if (!made_) return {};
  try {
    if (!made_->statuses) made_->statuses.emplace(made_->store, made_->capture, conversation_);
    return ask(*made_->statuses);
  } catch (const StoreError& error) {
    problem_ = error.what();
    return {};
  }
}

SavedWork::Status Saver::of_path(std::string_view path) {
  return answer([&](StatusReader& statuses) { return statuses.of_path(path); });
}

SavedWork::Status Saver::of_branch(std::string_view top, std::string_view name) {
  return answer([&](StatusReader& statuses) { return statuses.of_branch(top, name); });
}

SavedWork::Status Saver::of_stash(std::string_view top, std::string_view commit) {
  return answer([&](StatusReader& statuses) { return statuses.of_stash(top, commit); });
}

}  // namespace argvet::saves

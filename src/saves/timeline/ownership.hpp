#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "saves/timeline/timeline.hpp"

namespace argvet::saves {

/// Answers the questions of SavedWork from a finished look.
class Ownership {
 public:
  using Status = SavedWork::Status;

  /// `at_work` are the other conversations that are.
  Ownership(Present present, const std::string& store_folder, Author asker, std::set<std::string> at_work)
      : present_(std::move(present)),
        contents_(store_folder, false),
        asker_(std::move(asker)),
        at_work_(std::move(at_work)) {}

  Status of_path(std::string_view path);
  Status of_branch(std::string_view top, std::string_view name);
  Status of_stash(std::string_view top, std::string_view commit);
  std::vector<std::string> unsaved_work(std::string_view path) const;
  SavedWork::Shares shares_in(std::string_view top) const;

  /// The files of the store that the answers so far have relied on.
  const std::vector<std::string>& relied_on() const { return relied_on_; }

 private:
  template <class Visit>
  bool visit_within(std::string_view path, const Visit& visit) const;
  const View* working_tree(std::string_view top) const;
  const View* repository_of(std::string_view top) const;
  bool is_own(const State& state) const;
  bool is_saved(const State& state) const {
    return !state.is_unsaved() && state.text != reason::kLargeRepository && contents_.has(state);
  }

  Present present_;
  Contents contents_;
  Author asker_;
  std::set<std::string> at_work_;
  std::vector<std::string> relied_on_;
};

}  // namespace argvet::saves

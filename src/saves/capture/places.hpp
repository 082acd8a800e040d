#pragma once

#include <string>
#include <vector>

#include "base/request.hpp"
#include "evidence/saved_work.hpp"
#include "saves/store/index.hpp"

namespace argvet::saves {

/// Tells which working tree a path belongs to. All its paths have their links resolved.
class Places {
 public:
  Places(const Environment& environment, Index& index);

  /// The top of the working tree that holds `path`, or of the project folder without git. Empty if there is none, as
  /// in a home directory, even one that is a repository.
  std::string tree_of(const std::string& path) const;
  /// The tree of the current directory, or else that directory.
  std::string here() const;
  /// Whether what a call destroys at `path`, outside any tree, is worth a copy.
  bool is_worth_saving(const std::string& path) const;
  const std::string& state_folder() const { return state_folder_; }

 private:
  bool holds_home(std::string_view folder) const;
  bool may_be_project(std::string_view folder) const;

  const Environment& environment_;
  Index& index_;
  std::string cwd_;
  std::string home_;
  std::string state_folder_;
};

/// The targets that exist, with patterns matched and links resolved as the call would resolve them.
std::vector<Footprint::Target> existing_targets(const Footprint& footprint, Deadline deadline);

}  // namespace argvet::saves

#pragma once

#include <map>
#include <optional>
#include <string>

#include "saves/timeline/view.hpp"

namespace argvet::saves {

/// What the inventory says of some names in a tree, as states that have no copies yet.
class FileListing {
 public:
  FileListing(View& view, const LookContext& context) : view_(view), context_(context) {}

  /// Asks git about the whole tree, or about some of it. These return whether it answered, and note a failure in the
  /// tree.
  bool add_tree();
  bool add_from_git(const NameSet& names);
  void add_folder_without_git();
  /// Without asking git.
  void add_walked(const std::string& name, inventory::Walk::Ground ground);

  /// Whether git has said that it holds the file as it is.
  bool is_committed(const std::string& name) const;
  bool has_asked_about(const std::string& name) const { return is_in(name, asked_); }

  std::map<std::string, State> files;
  /// HEAD and what is staged, if git was asked about the whole tree.
  std::optional<Entries> git_entries;
  /// The tracked files that differ from HEAD, and that it has.
  NameSet edited;

 private:
  template <class Question>
  bool ask_git(const Question& question);
  void add_items(const inventory::Listing& listing);
  void add_filtered(const git::Names& tracked, const std::string& commit);
  bool has_filters() const;

  View& view_;
  const LookContext& context_;
  Time moment_ = time_now();
  NameSet asked_;
  git::Index index_;
};

/// How much a file or folder is worth by its name alone. `looks_generated` is the inventory's guess.
State::Worth worth_of(std::string_view name, bool looks_generated);

}  // namespace argvet::saves

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/request.hpp"
#include "saves/store/store.hpp"

namespace argvet::saves {

/// Which tree a path belongs to. A tree follows its folder when that is renamed, and passes to a fresh clone in the
/// same place, but not to another project there. Paths have their links resolved.
class Trees {
 public:
  Trees(Store& store, const Environment& environment);

  const std::string& cwd() const { return cwd_; }
  const std::map<Id, Tree>& all() const { return trees_; }
  /// One without a top if it has expired.
  const Tree& operator[](Id id) const;
  std::string path_of(const Key& key) const;
  void put(Tree tree);

  /// The top of the working tree around `path`. Empty if there is none.
  std::string top_around(const std::string& path) const;
  /// 0 if it has no history.
  Id find(Tree::Kind kind, const std::string& top);
  Id find_or_add(Tree::Kind kind, const std::string& top);
  /// Where the current directory's calls are at home.
  Id here();
  /// If the working tree's folder has been given another name beside it, goes along.
  void follow_rename(Id id);

  /// Whether a path in no working tree is worth saving: it is no cache, and not temporary.
  bool is_worth_saving(const std::string& path) const;
  bool is_in_home(const std::string& path) const { return is_below(path, home_); }
  /// Whether it is a folder in the home directory that is neither hidden nor part of a project.
  bool is_folder_of_documents(const std::string& path) const;

 private:
  bool holds_home(std::string_view folder) const { return folder == "/" || is_within(home_, folder); }
  bool may_be_project(std::string_view folder) const;
  const Tree* at(Tree::Kind kind, std::string_view top) const;
  Id recognise(const std::string& top);
  bool is_successor(const Tree& tree);
  void move(const std::string& from, const std::string& to);

  Store& store_;
  const Environment& environment_;
  std::string cwd_;
  std::string home_;
  std::map<Id, Tree> trees_;
};

}  // namespace argvet::saves

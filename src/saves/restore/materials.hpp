#pragma once

#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "saves/timeline/timeline.hpp"

namespace argvet::saves {

/// There is nothing to restore from, so another try is of no use.
struct NoCopy : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file's bytes or a link's target, and its mode.
struct Version {
  std::string bytes;
  std::uint32_t mode = 0;
};

/// Reads the versions that states stand for, from the store or from git.
class Materials {
 public:
  /// Unless it `may_write`, objects that git has dropped are not put back.
  Materials(Timeline& timeline, bool may_write) : timeline_(timeline), may_write_(may_write) {}

  /// Committed files are fetched together.
  void want(const Key& key, const State& state);
  /// Throws NoCopy.
  Version read(const Key& key, const State& state);
  /// Whether the two have the same contents. Their modes may differ.
  bool are_alike(const Key& key, const State& one, const State& other);
  /// `now` without what led from `before` to `after`. Nothing if that clashes.
  std::optional<std::string> merge(const std::string& now, const std::string& after, const std::string& before);

  /// For a working tree, or one of git's folders.
  git::Repository git_of(Id tree);
  /// Makes sure that git has the commit or blob. Throws NoCopy.
  void require_object(Id tree, const std::string& id);

 private:
  struct Checkout {
    std::set<std::string> wanted;
    /// Each file that git has, with the path of its draft, if that could be made.
    std::map<std::string, std::pair<git::Version, std::string>> files;
  };

  void check_out(Id tree, const std::string& commit, Checkout& checkout);

  Timeline& timeline_;
  bool may_write_;
  std::map<std::pair<Id, std::string>, Checkout> checkouts_;
};

}  // namespace argvet::saves

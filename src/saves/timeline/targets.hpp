#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saves/store/records.hpp"

namespace argvet::saves {

/// The footprint's targets as real paths: patterns are matched, links resolved, and a copy into a folder is followed to
/// where it lands. Returns whether that is all of them.
bool resolve_targets(const Footprint& footprint, Deadline deadline, std::vector<Target>& targets);

/// Adds a mention of each file below `folder`, unless that is a lot to copy for a program that may only read them.
void mention_files_in(const std::string& folder, std::vector<Target>& targets);

/// What some calls do to a path.
class TargetMap {
 public:
  TargetMap() = default;
  explicit TargetMap(const std::vector<Target>& targets) { add(targets); }
  void add(const std::vector<Target>& targets);

  /// The gravest, by the path itself; and by it or a folder above it.
  std::optional<Footprint::Action> at(std::string_view path) const;
  std::optional<Footprint::Action> around(std::string_view path) const;
  /// Whether a path below `folder` is more than mentioned.
  bool reaches_into(const std::string& folder) const;
  const std::map<std::string, Footprint::Action, std::less<>>& all() const { return actions_; }

 private:
  std::map<std::string, Footprint::Action, std::less<>> actions_;
};

}  // namespace argvet::saves

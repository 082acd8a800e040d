#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saves/store/records.hpp"
#include "saves/store/tables.hpp"

namespace argvet::saves {

/// Is given records until it returns false.
template <class Record>
using Visitor = std::function<bool(Record&)>;

/// The records, by type. `put` gives one an id if it has none. What fails throws StoreError.
class Index {
 public:
  Index(const std::string& folder, bool writes);

  Totals& totals() { return totals_; }
  void commit();
  void compact();
  /// Reads all of it. Throws DamagedIndex.
  void verify();

  std::vector<Tree> trees();
  void put(Tree& tree);
  /// With its entries.
  void erase(const Tree& tree);

  /// Those of all kinds if `root` is empty; else the files at and below it, and the folders above it.
  Entries entries(Id tree, std::string_view root = {});
  void put(const Key& key, const State& state);
  void erase(const Key& key);

  std::optional<Step> step(Id id);
  /// Oldest first.
  std::vector<Step> open_steps();
  std::vector<Step> steps_of(const Turn& turn);
  /// The conversation's latest, among those of its last two turns.
  std::optional<Step> step_of_call(const std::string& conversation, const std::string& call);
  /// Newest first.
  void each_step(const Visitor<Step>& visit);
  void put(Step& step);
  /// With its changes.
  void erase(const Step& step);

  /// Oldest first.
  std::vector<Change> changes_of(Id step);
  std::vector<Change> changes_from(Id first);
  std::vector<Change> changes_undone_by(Id step);
  /// Newest first.
  void each_change_within(Id tree, std::string_view name, const Visitor<Change>& visit);
  void each_open_loss(const Visitor<Change>& visit);
  std::optional<Change> latest_change_of(const Key& key);
  /// The latest change that took this copy, or this commit of a ref, from its place.
  std::optional<Change> latest_change_from(const State& state);
  /// Only a call's loss counts as open.
  void put(Change& change, const Step& step);

  std::optional<Turn> turn(Id id);
  /// Newest first.
  void each_turn(const Visitor<Turn>& visit);
  void each_turn_of(const std::string& conversation, const Visitor<Turn>& visit);
  void put(Turn& turn);
  void erase(const Turn& turn);

 private:
  template <class Record>
  void each(const std::string& sql, const Row& values, const Visitor<Record>& visit);
  template <class Record>
  std::vector<Record> all(const std::string& sql, const Row& values = {});
  template <class Record>
  std::optional<Record> first(const std::string& sql, const Row& values = {});

  Tables tables_;
  Totals stored_totals_;
  Totals totals_;
};

}  // namespace argvet::saves

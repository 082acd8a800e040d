#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/request.hpp"
#include "base/save_limits.hpp"
#include "evidence/saved_work.hpp"
#include "saves/news.hpp"
#include "saves/timeline/ownership.hpp"

namespace argvet::saves {

/// Stands before the digest of a command, for a call that the host gives no id.
inline constexpr std::string_view kNoCallId = "command:";

/// Who an event is about, in the host's terms.
struct Caller {
  Author author;
  /// The host's name, and its id for the turn, which may be empty.
  std::string agent;
  std::string turn;
  /// The same before and after a call.
  std::string call;
  /// The call may have been announced already, under another id.
  bool may_repeat = false;
  /// Gives the text to keep with a call.
  std::function<std::string()> command;
};

/// If not, the end of a call needs no recording. It opens no store.
bool may_have_open_calls(const Environment& environment, const Author& author);

/// Records one event of a host on the timeline. Making one costs nothing, and a call that only reads opens no store.
/// Nothing throws: what went wrong is in the news.
class Recorder : public SavedWork {
 public:
  enum class Answer { silent, spoken, refused };

  Recorder(const Environment& environment, const SaveLimits& limits, Caller caller)
      : environment_(environment), limits_(limits), caller_(std::move(caller)) {}

  /// Before a call: the engine calls `prepare` and asks its questions, and then the hook gives its answer.
  void prepare(const Footprint& footprint, inventory::Inventory* inventory) override;
  Status of_path(std::string_view path) override;
  Status of_branch(std::string_view top, std::string_view name) override;
  Status of_stash(std::string_view top, std::string_view commit) override;
  std::vector<std::string> unsaved_work(std::string_view path) override;
  Shares shares_in(std::string_view top) override;
  bool has_made(std::string_view creation) override;
  /// Waits until the copies that the answer relies on are on disk.
  void conclude(Answer answer);

  void end_call(bool has_failed);
  void begin_turn(const std::string& prompt);
  /// Also for a subagent's end.
  void end_turn();

  const News& news() const { return news_; }

 private:
  void with_timeline(const std::function<void(Timeline&, Deadline)>& work);
  bool may_have_open_calls() const { return saves::may_have_open_calls(environment_, caller_.author); }
  void begin_call(Timeline& timeline, Deadline deadline, const Footprint& footprint, inventory::Inventory* inventory);
  Present look(Timeline& timeline, Scope scope, Deadline deadline, std::optional<Step::Phase> earlier_calls,
               inventory::Inventory* inventory = nullptr);

  const Environment& environment_;
  SaveLimits limits_;
  Caller caller_;
  Deadline began_ = std::chrono::steady_clock::now();
  bool is_prepared_ = false;
  Id step_ = 0;
  std::optional<Ownership> ownership_;
  std::vector<std::string> creations_;
  std::vector<std::string> at_stake_;
  News news_;
};

}  // namespace argvet::saves

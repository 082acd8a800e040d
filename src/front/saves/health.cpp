#include "front/saves/health.hpp"

#include <map>
#include <system_error>

#include "base/text.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/words.hpp"
#include "front/state/mailbox.hpp"
#include "saves/restore/history.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

std::string failed_save_key(const Environment& environment) {
  const std::string cwd = saves::resolved(environment.cwd);
  return "failed-" + digest_of("", real_workspace()->working_tree_of(cwd).value_or(cwd));
}

}  // namespace

void note_failed_save(const Environment& environment, const std::string& problem) {
  const Mailbox mailbox = Mailbox::news(environment);
  if (mailbox.read(failed_save_key(environment))) return;
  try {
    mailbox.leave(failed_save_key(environment), concat({local_time_text(saves::time_now()), " (", problem, ")"}));
  } catch (const std::system_error&) {
    // The end of each turn then tells of it.
  }
}

std::string take_failed_save(const Environment& environment) {
  const std::optional<std::string> note = Mailbox::news(environment).take(failed_save_key(environment));
  return note ? concat({"Saving failed at ", printable(*note), ". What a call destroyed then may be missing here.\n"})
              : "";
}

std::vector<std::string> sentences_for(const std::vector<saves::News::Gap>& gaps, const std::string& cwd) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const auto& [path, reason] : gaps) by_reason[reason].push_back(path_from(cwd, path));
  std::vector<std::string> sentences;
  sentences.reserve(by_reason.size());
  for (const auto& [reason, paths] : by_reason)
    sentences.push_back(concat({"No copy of ", list_of(paths, 4), " is saved: ", printable(reason), "."}));
  return sentences;
}

SavingHealth health_of_saving(const Environment& environment, const SaveLimits& limits) {
  if (!limits.enabled || !saves::Store::exists(saves::store_folder(environment))) return {};
  SavingHealth health;
  try {
    saves::Store::open(
        environment, saves::Store::Writing::required, saves::patient_deadline(), [&](saves::Store& store) {
          store.index().verify();
          saves::Timeline timeline(store, environment, limits);
          saves::Trees& trees = timeline.trees();
          const saves::Id tree = trees.find(saves::Tree::Kind::working, trees.top_around(trees.cwd()));
          // With the hook's own time, it shows what the hook would leave out.
          saves::News news;
          const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(limits.save_ms);
          if (tree != 0) saves::add_gaps(news, timeline.look({.trees = {tree}}, deadline));
          store.contents().make_room(1 << 20);
          store.contents().take_added_bytes();
          health = {news.problem, sentences_for(news.gaps, trees.cwd())};
        });
  } catch (const std::runtime_error& error) {
    health.fault = error.what();
  }
  if (!health.fault.empty()) health.fault = concat({"Saves cannot be written: ", health.fault, "."});
  return health;
}

}  // namespace argvet

#include "front/hook/news.hpp"

#include <algorithm>
#include <system_error>

#include "base/text.hpp"
#include "front/common/terminal.hpp"
#include "front/hook/refusal.hpp"
#include "front/saves/health.hpp"
#include "front/saves/words.hpp"
#include "front/state/mailbox.hpp"
#include "hosts/common/notice.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostToldNames = 5;

class Teller {
 public:
  Teller(const Payload& payload, const Environment& environment)
      : payload_(payload),
        environment_(environment),
        mailbox_(Mailbox::news(environment)),
        cwd_(saves::resolved(environment.cwd)) {}

  /// Whether `subject` has yet to be told. From now on it counts as told. If that cannot be noted, the end of each turn
  /// is the time for it, and not each call.
  bool is_new(std::string_view subject, bool is_urgent = false) const {
    const std::string key = "told-" + digest_of(subject, "");
    if (mailbox_.read(key)) return false;
    try {
      mailbox_.leave(key);
      return true;
    } catch (const std::system_error&) {
      return is_urgent || payload_.event == Payload::Event::turn_end;
    }
  }

  std::string on_losses(const std::vector<saves::News::Loss>& losses) const {
    if (losses.empty()) return {};
    const saves::Change& last = losses.back().change;
    if (!is_new(concat({std::to_string(last.id), " ", last.before.content, losses.back().path}), true)) return {};
    std::vector<std::string> saved;
    std::vector<std::string> unsaved;
    for (const auto& [change, path] : losses)
      (change.before.is_unsaved() ? unsaved : saved).push_back(name_of(change, path, cwd_));
    const std::string_view call =
        payload_.event == Payload::Event::after_tool && reaches_agent(payload_) ? "This call" : "An earlier call";
    std::string text;
    if (!saved.empty()) {
      text = concat({"argvet: ", call, " destroyed work: ", list_of(saved, kMostToldNames),
                     ". If that was not meant, `", program_to_type(environment_), " undo` brings it back.\n"});
    }
    if (unsaved.empty()) return text;
    return concat(
        {text, "argvet: ", call, " destroyed ", list_of(unsaved, kMostToldNames), ", of which no copy is saved.\n"});
  }

  std::string on_gaps(const saves::News& news) const {
    std::string text;
    if (!news.problem.empty() && is_new(news.problem.substr(news.problem.rfind(':') + 1) + payload_.conversation))
      text = concat(
          {"argvet: Saving failed, so `argvet undo` cannot bring back new work: ", printable(news.problem), ".\n"});
    if (news.has_evicted_losses && is_new("eviction"))
      text +=
          "argvet: The saves have reached the limit `total_bytes`, so the oldest copies of lost work were removed.\n";
    // Of many files with one reason, the first few stand for all.
    std::map<std::string, std::size_t> counts;
    std::map<std::string, bool> has_news;
    for (const auto& [path, reason] : news.gaps) {
      const bool is_passing = reason == saves::reason::kLate || reason == saves::reason::kLargeSave;
      if (++counts[reason] <= kMostToldNames && is_new((is_passing ? cwd_ : path) + reason)) has_news[reason] = true;
    }
    std::vector<saves::News::Gap> gaps = news.gaps;
    std::erase_if(gaps, [&](const saves::News::Gap& gap) { return !has_news[gap.reason]; });
    for (const std::string& sentence : sentences_for(gaps, cwd_)) text += concat({"argvet: ", sentence, "\n"});
    return text;
  }

  /// Returns `text`, after what has waited for the same reader; or, if it does not get through now, leaves both
  /// waiting.
  std::string deliver(std::string_view reader, const std::string& text, bool gets_through) const {
    if (!gets_through && text.empty()) return {};
    const std::string key =
        concat({reader, "-", digest_of(payload_.conversation, reader == "agent" ? payload_.subagent : "")});
    const std::string all = mailbox_.take(key).value_or("") + text;
    if (gets_through) return std::string(trim(all));
    try {
      mailbox_.leave(key, all);
    } catch (const std::system_error&) {
      // `argvet saves` and `argvet doctor` still show it.
    }
    return {};
  }

 private:
  const Payload& payload_;
  const Environment& environment_;
  Mailbox mailbox_;
  std::string cwd_;
};

}  // namespace

Tidings tidings_of(const saves::News& news, const Payload& payload, const Environment& environment, bool is_busy) {
  const bool is_quiet = news.losses.empty() && news.gaps.empty() && news.problem.empty() && !news.has_evicted_losses;
  // What waits is looked for after calls and between turns, so that a call that only reads is not held up.
  if (is_quiet && payload.event == Payload::Event::before_tool) return {};
  if (!news.problem.empty() && payload.is_about_a_tool()) note_failed_save(environment, news.problem);
  const Teller teller(payload, environment);
  const std::string losses = teller.on_losses(news.losses);
  const std::string gaps = teller.on_gaps(news);
  // Where the host shows the person nothing, the agent has to pass it on.
  const bool is_person_deaf = payload.sender->notices.person_events.empty();
  return {teller.deliver("agent", is_person_deaf ? losses + gaps : losses, !is_busy && reaches_agent(payload)),
          is_person_deaf ? "" : teller.deliver("person", losses + gaps, !is_busy && reaches_person(payload))};
}

}  // namespace argvet

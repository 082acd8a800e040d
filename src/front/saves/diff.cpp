#include "front/saves/diff.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "evidence/secrets/tokens.hpp"
#include "front/common/redact.hpp"
#include "front/common/terminal.hpp"
#include "front/saves/words.hpp"
#include "paths/classes.hpp"
#include "saves/restore/restorer.hpp"

namespace argvet {
namespace {

constexpr std::int64_t kMostDiffedBytes = 8 << 20;

std::string hunks_between(std::string_view before, std::string_view after, saves::Scratch& scratch) {
  if (contains(before, '\0') || contains(after, '\0')) return "Binary files differ\n";
  if (!find_on_path("git")) return "git is needed to show the lines\n";
  const std::string old_file = scratch.file_with(before);
  const std::string hunks = git::hunks_between(std::string(parent_of(old_file)), old_file, scratch.file_with(after),
                                               saves::patient_deadline());
  std::string text;
  for (std::string_view line : Split(hunks, '\n')) {
    for (; contains(line, '\t'); text += '\t') text += printable(take_field(line, '\t'));
    text += printable(line) + '\n';
  }
  return text;
}

std::string without_known_credentials(std::string text) {
  const std::vector<evidence::KnownCredential> found = evidence::known_credentials_in(text);
  std::string hidden = text;
  for (auto each = found.rbegin(); each != found.rend(); ++each)
    hidden.replace(static_cast<std::size_t>(each->value.data() - text.data()), each->value.size(), kRedacted);
  return redacted_text(hidden);
}

class Differ {
 public:
  Differ(saves::History& history, const Environment& environment, bool hides_secrets)
      : history_(history),
        environment_(environment),
        hides_secrets_(hides_secrets),
        materials_(history.timeline(), false) {}

  void want(const saves::Change& change) {
    materials_.want(change.key, change.before);
    materials_.want(change.key, change.after);
  }

  std::string diff_of(const saves::Change& change, std::string_view later) {
    const std::string name = name_of(change, history_.trees());
    const auto& [key, before, after] = std::tie(change.key, change.before, change.after);
    if (key.kind == saves::Key::Kind::head || (key.is_file() ? false : !saves::differs(before, after))) return {};
    if (key.is_file() && materials_.are_alike(key, before, after))
      return before.mode == after.mode || before.mode == 0 ? "" : concat({"Its mode has changed: ", name, "\n"});
    if (!key.is_file() || S_ISDIR(before.mode) || S_ISDIR(after.mode) ||
        std::max(before.size, after.size) > kMostDiffedBytes)
      return concat({after.is_absent()    ? "Only in the save: "
                     : before.is_absent() ? "New: "
                                          : "Changed: ",
                     name, "\n"});
    try {
      const std::string old_bytes = before.is_absent() ? "" : materials_.read(key, before).bytes;
      const std::string new_bytes = after.is_absent() ? "" : materials_.read(key, after).bytes;
      if (hides_secrets_ && is_secret(history_.trees().path_of(key), old_bytes + new_bytes))
        return concat({"Changed, and holds secrets that only a terminal is shown: ", name, "\n"});
      const std::string hunks = hunks_between(old_bytes, new_bytes, history_.timeline().store().scratch());
      return concat({"--- ", name, before.is_absent() ? "\t(missing)\n+++ " : "\t(saved)\n+++ ", name, "\t(",
                     after.is_absent() ? "gone" : later, ")\n",
                     hides_secrets_ ? without_known_credentials(hunks) : hunks});
    } catch (const std::runtime_error&) {
      return concat({"Changed, and there is no copy to compare: ", name, "\n"});
    }
  }

 private:
  bool is_secret(const std::string& path, std::string_view bytes) const {
    return secrecy_of(path, &environment_) != Secrecy::none || may_hold_credentials(path) ||
           contains(bytes, "PRIVATE KEY");
  }

  saves::History& history_;
  const Environment& environment_;
  bool hides_secrets_;
  saves::Materials materials_;
};

}  // namespace

std::string diff_of(saves::History& history, const saves::Selection& selection, const Environment& environment,
                    bool hides_secrets) {
  saves::Chains chains;
  for (const saves::Change& change : selection.changes) chains[change.key].push_back(change);
  Differ differ(history, environment, hides_secrets);
  std::vector<saves::Change> changes;
  for (const auto& [key, chain] : chains) {
    if (!selection.is_forced || !chain.front().before.is_absent())
      differ.want(changes.emplace_back(saves::whole_of(chain)));
  }
  std::string text;
  for (const saves::Change& change : changes)
    text += differ.diff_of(change, selection.is_forced ? "now" : "afterwards");
  return text;
}

}  // namespace argvet

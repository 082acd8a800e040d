#include "front/saves/diff.hpp"

#include <optional>

#include "base/text.hpp"
#include "evidence/secrets/files.hpp"
#include "front/common/terminal.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

std::optional<std::string> saved_bytes_of(const saves::Loss& loss, OpenedHistory& opened) {
  if (loss.kind == saves::Loss::Kind::file && loss.entry.is_link()) return loss.entry.text;
  std::optional<std::string> bytes = opened.store.contents().read(loss.entry, saves::kMostComparedBytes);
  if (bytes || loss.kind == saves::Loss::Kind::file) return bytes;
  return saves::blob_if_any(opened.history.present(loss.top).git(), loss.entry.object, saves::kMostComparedBytes);
}

std::optional<std::string> present_bytes_of(const saves::Loss& loss, OpenedHistory& opened) {
  if (loss.kind != saves::Loss::Kind::staged) return saves::bytes_or_target(loss.path());
  return saves::blob_if_any(opened.history.present(loss.top).git(), ":0:" + loss.entry.name, saves::kMostComparedBytes);
}

std::string hunks_between(std::string_view before, std::string_view after, saves::Contents& contents) {
  if (contains(before, '\0') || contains(after, '\0')) return "Binary files differ\n";
  if (!find_on_path("git")) return "git is needed to show the lines\n";
  const std::string old_file = contents.draft("saved");
  const std::string new_file = contents.draft("present");
  saves::write_new_file(old_file, before);
  saves::write_new_file(new_file, after);
  const std::string hunks = git::hunks_between(contents.drafts_folder(), old_file, new_file, saves::patient_deadline());
  std::string text;
  for (std::string_view line : Split(hunks, '\n')) {
    for (; contains(line, '\t'); text += '\t') text += printable(take_field(line, '\t'));
    text += printable(line) + '\n';
  }
  return text;
}

bool holds_keys(const std::string& path, std::string_view bytes, const Environment& environment) {
  return contains(bytes, "PRIVATE KEY-----") ||
         (is_secret_path(path, environment) && !contains(base_name(path), ".env"));
}

}  // namespace

std::string diff_of(const saves::Loss& loss, OpenedHistory& opened, const Environment& environment, bool hides_keys) {
  const std::string name = printable(name_of(loss, environment));
  if (loss.is_in_git_folder() || loss.kind == saves::Loss::Kind::folder)
    return concat({"Only in the save: ", name, "\n"});
  const std::optional<std::string> before = saved_bytes_of(loss, opened);
  if (!before) return concat({"Changed, and there is no copy to compare: ", name, "\n"});
  const std::optional<std::string> after = present_bytes_of(loss, opened);
  if (before == after) return concat({"Its mode has changed: ", name, "\n"});
  if (hides_keys && holds_keys(loss.path(), *before + after.value_or(""), environment))
    return concat({"Changed, and holds secrets that only a terminal is shown: ", name, "\n"});
  return concat({"--- ", name, "\t(saved)\n+++ ", name, after ? "\t(now)\n" : "\t(gone)\n",
                 hunks_between(*before, after.value_or(""), opened.store.contents())});
}

}  // namespace argvet

#include <sys/stat.h>

#include <algorithm>

#include "base/text.hpp"
#include "front/common/folders.hpp"
#include "front/install/diagnosis.hpp"
#include "front/state/folder.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

/// A host goes on writing a session's files for a while after its last event.
constexpr std::time_t kMostQuietSeconds = std::time_t{24} * 60 * 60;

std::time_t changed_at(const std::string& path) {
  struct stat file {};
  return stat(path.c_str(), &file) == 0 ? file.st_mtime : 0;
}

std::time_t last_change_below(const std::string& folder, std::string_view patterns) {
  std::vector<std::string> paths;
  const auto skips = [&](const std::string& path, bool is_subfolder) {
    return is_subfolder ? is_one_of(base_name(path), "snapshot|worktree|repos") : !matches_one_of(path, patterns);
  };
  if (is_folder(folder)) add_files_below(folder, skips, paths);
  std::time_t last = 0;
  for (const std::string& path : paths) last = std::max(last, changed_at(path));
  return last;
}

std::time_t last_run(const Host& host, const Environment& environment) {
  std::time_t last = 0;
  for (const std::string& folder : host.transcript_folders(environment))
    last = std::max(last, last_change_below(folder, host.transcripts.files));
  const SessionFiles& sessions = host.sessions;
  if (sessions.folder.empty()) return last;
  const std::string top = sessions.in_data_home ? environment.data_home : host.user_folder(environment);
  return std::max(last, last_change_below(normal_path(top, sessions.folder), sessions.files));
}

}  // namespace

std::optional<Problem> check_silence(const HookFile& file, const Environment& environment) {
  const Host& host = *file.host;
  std::time_t registered = changed_at(file.path);
  // A plugin's files may be older than the setting that turned it on.
  for (const std::string_view name : Split(file.plugin.empty() ? "" : host.files.settings, '|'))
    registered = std::max(registered, changed_at(normal_path(host.user_folder(environment), name)));

  const std::time_t ran = last_run(host, environment);
  const std::optional<std::time_t> answered = last_answer(environment, host.name);
  if (ran <= registered || (answered && ran <= *answered + kMostQuietSeconds)) return std::nullopt;
  return Problem{"silent",
                 concat({host.title, " ran at ", utc_text(ran), ", and the hook has ",
                         answered ? "not answered since " + utc_text(*answered) : "never answered", ". Restart ",
                         host.title, " and send it a prompt. If this stays, it does not load the hook."}),
                 answered.has_value()};
}

}  // namespace argvet

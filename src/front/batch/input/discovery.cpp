#include "front/batch/input/discovery.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "front/common/folders.hpp"
#include "front/common/io.hpp"

namespace argvet {
namespace {

constexpr std::string_view kCorpusNames = "*.jsonl|*.ndjson|*.txt|*history";
/// Claude Code keeps the output of tools as text files beside its transcripts.
constexpr std::string_view kSkippedFolders = ".git|node_modules|tool-results";

struct TranscriptStore {
  /// The variable that moves the host's folder, and the folder's place in the home directory without it.
  const char* variable;
  std::string_view in_home;
  std::string_view below;
  /// A pattern for the whole path.
  std::string_view files;
};

constexpr TranscriptStore kStores[] = {
    {"CLAUDE_CONFIG_DIR", ".claude", "projects", "*.jsonl"},
    {"CODEX_HOME", ".codex", "sessions", "*/rollout-*.jsonl"},
    {nullptr, ".gemini", "tmp", "*/chats/*.jsonl"},
    {"COPILOT_HOME", ".copilot", "session-state", "*/events.jsonl"},
    {nullptr, ".qwen", "projects", "*/chats/*.jsonl"},
};

/// Reading the results as they are written would never end.
bool is_standard_output(const std::string& path) {
  struct stat file {};
  struct stat output {};
  return stat(path.c_str(), &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(file.st_mode) &&
         file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

bool add_matching(const std::string& folder, std::string_view patterns, InputFormat format,
                  std::vector<InputFile>& files) {
  std::vector<std::string> paths;
  const bool whole = add_files_below(folder, kSkippedFolders, paths);
  for (std::string& path : paths) {
    if (matches_one_of(path, patterns) && !is_standard_output(path)) files.push_back({std::move(path), format});
  }
  return whole;
}

bool refuse(std::string_view message) {
  complain(message);
  return false;
}

}  // namespace

bool add_input(const std::string& path, InputFormat format, std::vector<InputFile>& files) {
  if (is_standard_output(path)) return refuse(path + ": the input is also the output");
  if (!is_folder(path)) {
    files.push_back({path, format});
    return true;
  }
  const std::size_t before = files.size();
  return add_matching(path, kCorpusNames, format, files) &&
         (files.size() > before || refuse(concat({path, ": no file named ", kCorpusNames})));
}

bool add_transcripts(const Environment& environment, std::vector<InputFile>& files) {
  const std::size_t before = files.size();
  bool whole = true;
  std::string searched;
  for (const TranscriptStore& store : kStores) {
    const char* moved = store.variable == nullptr ? nullptr : std::getenv(store.variable);
    const std::string top = moved != nullptr && moved[0] == '/' ? moved : normal_path(environment.home, store.in_home);
    const std::string folder = normal_path(top, store.below);
    if (is_folder(folder)) whole &= add_matching(folder, store.files, InputFormat::transcript, files);
    searched += concat({searched.empty() ? "" : ", ", folder});
  }
  return whole && (files.size() > before || refuse("no transcripts in " + searched));
}

}  // namespace argvet

#include "front/batch/input/discovery.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.hpp"
#include "front/common/folders.hpp"
#include "front/common/io.hpp"
#include "hosts/common/host.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet {
namespace {

constexpr std::string_view kCorpusNames = "*.jsonl|*.ndjson|*.txt|*history";
/// The last holds the output of tools, as text files beside transcripts.
constexpr std::string_view kSkippedFolders = ".git|node_modules|tool-results";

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
  const auto skips = [](const std::string& path, bool is_subfolder) {
    return is_subfolder && is_one_of(base_name(path), kSkippedFolders);
  };
  const bool whole = add_files_below(folder, skips, paths);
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
  for (const Host* host : all_hosts()) {
    for (const std::string& folder : host->transcript_folders(environment)) {
      if (is_folder(folder)) whole &= add_matching(folder, host->transcripts.files, InputFormat::transcript, files);
      append_item(searched, ", ", folder);
    }
  }
  return whole && (files.size() > before || refuse("no transcripts in " + searched));
}

}  // namespace argvet

#pragma once

#include <string>
#include <vector>

#include "saves/timeline/trees.hpp"

// How the commands and the hook name what the timeline holds. All of it is printable.
namespace argvet {

/// From `cwd`, if it lies below.
std::string path_from(const std::string& cwd, const std::string& path);
/// "notes.md", "src/", "the branch topic". `path` is that of `Trees::path_of`.
std::string name_of(const saves::Change& change, const std::string& path, const std::string& cwd);
std::string name_of(const saves::Change& change, const saves::Trees& trees);
/// "a, b, c and 2 more".
std::string list_of(const std::vector<std::string>& names, std::size_t most);
/// The names, without those of folders that hold other changes, and of what comes with a repository.
std::vector<std::string> names_of(const std::vector<saves::Change>& changes, const saves::Trees& trees);

std::string local_time_text(saves::Time time);
/// The call's command, or what else the step was.
std::string cause_of(const saves::Step& step);
/// "save 2, made 2026-12-26 19:34:04 before: ./tidy.sh".
std::string heading_of(const saves::Step& step);
/// "turn t3, 2026-12-26 19:34:04, claude 1a2b3c4d: tidy up".
std::string heading_of(const saves::Turn& turn);
/// As much of its id as `--conversation` needs.
std::string short_id_of(const std::string& conversation);

}  // namespace argvet

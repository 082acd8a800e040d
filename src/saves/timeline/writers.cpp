#include "saves/timeline/writers.hpp"

#include <unistd.h>

#include <set>
#include <tuple>

#include "base/text.hpp"
#include "saves/timeline/copier.hpp"
#include "saves/timeline/sqlite_files.hpp"
#include "workspace/process_table.hpp"

namespace argvet::saves {

std::string Writers::of(const std::string& path, bool is_database) {
  if (!files_) files_ = list_written_files();
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::string>> parts;
  const auto add = [&](const std::string& part, std::string_view former_name = {}) {
    struct stat status {};
    if (lstat(part.c_str(), &status) == 0 && (is_database || !S_ISDIR(status.st_mode)))
      parts.emplace(status.st_dev, status.st_ino, former_name);
  };
  add(path);
  if (is_database) {
    for (const std::string_view ending : kSideFileEndings) add(concat({path, ending}));
    for (const Member& member : members_of(path).value_or(std::vector<Member>())) {
      if (!member.state.is_folder()) add(join(path, member.name));
    }
    // A server that has lost its file would still write to the side files of a new one, or remove them.
    add(std::string(parent_of(path)), base_name(path));
  }
  for (const OpenFile& file : *files_) {
    if (file.process != getpid() && parts.contains({file.device, file.inode, file.former_name}))
      return concat({file.program, " (process ", std::to_string(file.process), ")"});
  }
  return {};
}

}  // namespace argvet::saves

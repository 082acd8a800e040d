#include <charconv>

#include "base/text.hpp"
#include "git/repository.hpp"

namespace argvet::git {

void Repository::stage(const std::vector<File>& files, const std::string& index_file) const {
  Command command{.arguments = {"update-index", "-z", "--index-info"}, .index_file = index_file, .writes = true};
  // A removal takes an id too, of the length that this repository uses.
  const std::string no_id(settings("extensions.objectFormat") == Names{"sha256"} ? 64 : 40, '0');
  for (const auto& [path, version] : files) {
    char mode[12];
    command.input.append(mode, std::to_chars(mode, mode + sizeof mode, version.mode, 8).ptr);
    command.input += concat({" ", version.id.empty() ? no_id : version.id, "\t", path}) + '\0';
  }
  run_at_top(command);
}

void Repository::check_out(const std::vector<File>& files, const std::string& folder,
                           const std::string& scratch_index) const {
  stage(files, scratch_index);
  run_at_top({.arguments = {"checkout-index", "--all", "--prefix=" + folder + "/"},
              .index_file = scratch_index,
              .writes = true});
}

void Repository::create_ref(const std::string& name, const std::string& id, const std::string& message) const {
  run({.arguments = {"update-ref", "-m", message, name, id, ""}, .writes = true});
}

void Repository::delete_ref(const std::string& name, const std::string& id) const {
  run({.arguments = {"update-ref", "-d", name, id}, .writes = true});
}

void Repository::drop_stash(std::size_t position) const {
  run({.arguments = {"stash", "drop", "--quiet", concat({"stash@{", std::to_string(position), "}"})}, .writes = true});
}

std::string Repository::index_pack(const std::string& path) const {
  return std::string(trim(run({.arguments = {"index-pack", path}, .writes = true}).output));
}

void Repository::store_stash(const Stash& stash) const {
  run({.arguments = {"update-ref", "--create-reflog", "-m", stash.message, "refs/stash", stash.commit},
       .writes = true});
}

}  // namespace argvet::git

#include "evidence/secrets/searches.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "evidence/files/find_expression.hpp"
#include "evidence/files/targets.hpp"
#include "paths/classes.hpp"
#include "paths/ignore.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::size_t kMostSearchedEntries = 20'000;
constexpr std::size_t kMostSecretFiles = 32;
constexpr std::size_t kMostSecretFileBytes = 64 << 10;

/// "*.{a,b}" stands for "*.a" and "*.b".
std::vector<std::string> without_braces(std::string_view glob) {
  const std::size_t open = glob.find('{');
  const std::size_t close = glob.find('}', open);
  if (close == npos) return {std::string(glob)};
  std::vector<std::string> globs;
  for (const std::string_view choice : Split(glob.substr(open + 1, close - open - 1), ','))
    globs.push_back(concat({glob.substr(0, open), choice, glob.substr(close + 1)}));
  return globs;
}

/// Which files and folders a search takes, by its options.
class SearchScope {
 public:
  SearchScope(Workspace& workspace, const Invocation& search) : workspace_(workspace), ignore_files_(workspace) {
    const Arguments& args = search.args;
    const auto lifted = std::ranges::count_if(
        args.options, [](const Option& option) { return is_one_of(option.name, "-u|--unrestricted"); });
    if (search.name == "rg" || search.name == "ag") {
      skips_hidden_ = !args.has("--hidden|-.") && lifted < (search.name == "ag" ? 1 : 2);
      skips_ignored_ = !args.has("--no-ignore|--no-ignore-vcs|--skip-vcs-ignores") && lifted == 0;
    }
    const Word* depth = search.name == "rg" ? args.value("-d|--max-depth") : nullptr;
    most_depth_ = static_cast<std::size_t>(parse_integer(depth != nullptr ? depth->text : "").value_or(INT32_MAX));
    for (const Option& option : args.options) {
      if (option.value != nullptr) add(option.name, option.value->text, search.name == "rg");
    }
  }

  /// `below` is the path from the folder that is searched.
  bool takes(const std::string& path, std::string_view below, bool is_folder, std::size_t depth) {
    using Ruling = IgnorePatterns::Ruling;
    const Ruling ruling = globs_.ruling_on(below, is_folder);
    if (ruling >= Ruling::ignored || depth > most_depth_) return false;
    // A pattern that asks for a file overrules the ignore files.
    if (ruling == Ruling::kept) return true;
    const std::string_view name = base_name(path);
    if (!is_folder && takes_only_chosen_) return false;
    const auto is_of_type = [&](std::string_view type) { return name.ends_with(concat({".", type})); };
    if (!is_folder && !types_.empty() && std::ranges::none_of(types_, is_of_type)) return false;
    if (skips_hidden_ && name.starts_with('.')) return false;
    const std::optional<std::string> top = skips_ignored_ ? top_of(parent_of(path)) : std::nullopt;
    return !top || ignore_files_.ruling_on(path, is_folder, *top) < Ruling::ignored;
  }

 private:
  void add(std::string_view option, std::string_view value, bool is_ripgrep) {
    const bool is_glob = is_one_of(option, "-g|--glob|--iglob");
    if (option == "--include" || (is_glob && !value.starts_with('!'))) {
      // For grep, an `--exclude` before the first `--include` leaves the other files in.
      takes_only_chosen_ = takes_only_chosen_ || is_ripgrep || !has_exclusion_;
      for (const std::string& glob : is_glob ? without_braces(value) : std::vector{std::string(value)})
        globs_.add("!" + glob);
    } else if (is_glob || is_one_of(option, "--exclude|--ignore")) {
      has_exclusion_ = true;
      for (const std::string& glob : without_braces(value.substr(is_glob ? 1 : 0))) globs_.add(glob);
    } else if (is_one_of(option, "--exclude-dir|--ignore-dir")) {
      globs_.add(concat({value.substr(value.starts_with("./") ? 1 : 0), value.ends_with('/') ? "" : "/"}));
    } else if (option == "--ignore-file" && value.starts_with("is:")) {
      globs_.add(value.substr(3));
    } else if (is_one_of(option, "-t|--type")) {
      types_.push_back(value);
    }
  }

  const std::optional<std::string>& top_of(std::string_view folder) {
    if (folder != folder_) top_ = workspace_.working_tree_of(folder_ = folder);
    return top_;
  }

  Workspace& workspace_;
  IgnoreFiles ignore_files_;
  /// What is chosen is `kept`, and what is excluded is `ignored`.
  IgnorePatterns globs_;
  std::vector<std::string_view> types_;
  bool takes_only_chosen_ = false;
  bool has_exclusion_ = false;
  bool skips_hidden_ = false;
  bool skips_ignored_ = false;
  std::size_t most_depth_ = 0;
  std::string folder_;
  std::optional<std::string> top_;
};

class SecretFileSearch {
 public:
  SecretFileSearch(Inspector& inspector, const Invocation& search)
      : inspector_(inspector), workspace_(*inspector.workspace), scope_(workspace_, search) {}

  /// `find` is set if that walks the folder, and hands its files to the search.
  void add_folder(const std::string& root, std::string_view printed_root, const FindCommand* find) {
    for (std::deque<std::pair<std::string, std::size_t>> folders = {{root, 1}}; !folders.empty(); folders.pop_front()) {
      const auto& [folder, depth] = folders.front();
      if (entries_ > kMostSearchedEntries || found.size() >= kMostSecretFiles) return;
      const auto children = workspace_.children_of(folder).value_or(std::vector<Workspace::Child>());
      entries_ += children.size() + 4;
      for (const auto& [name, entry] : children) {
        const bool is_folder = entry == Workspace::Entry::directory;
        if (is_folder ? is_passed_over(name) : entry != Workspace::Entry::file) continue;
        const std::string path = join(folder, name);
        if (!is_folder && !is_startup_file(name) &&
            secrecy_of(path, &inspector_.request.environment) < Secrecy::key_file)
          continue;
        const std::string_view below = relative_to(root, path);
        const std::string printed =
            printed_root.ends_with('/') ? concat({printed_root, below}) : join(printed_root, below);
        if (find != nullptr) {
          const FindChoice choice = choice_of(*find, {printed, entry, depth});
          if (!(is_folder ? choice.descends : choice.chosen)) continue;
        }
        if ((find == nullptr || !is_folder) && !scope_.takes(path, below, is_folder, depth)) continue;
        is_folder ? void(folders.emplace_back(path, depth + 1)) : add_file(path, printed);
      }
    }
  }

  void add_named(const std::string& path) {
    if (is_startup_file(path)) add_file(path, path, true);
  }

  std::vector<SearchedFile> found;

 private:
  /// Other people's fixtures lie there, and none of the user's secrets.
  static bool is_passed_over(std::string_view name) {
    return is_one_of(name, ".git|site-packages") || is_litter(name) || is_tool_state(name);
  }

  void add_file(const std::string& path, const std::string& printed, bool is_named = false) {
    std::optional<std::string> text = workspace_.read_file(path, kMostSecretFileBytes);
    // A search does not print the lines of a binary file.
    if (!text || contains(*text, '\0')) return;
    const bool is_key = contains(*text, "-----BEGIN ");
    if (is_key && (!holds_private_key(path, *text) || is_test_material(printed))) return;
    if (is_key || secrecy_of(path) != Secrecy::key_file || holds_private_key(path, *text))
      found.push_back({path, printed, *std::move(text), is_named});
  }

  Inspector& inspector_;
  Workspace& workspace_;
  SearchScope scope_;
  std::size_t entries_ = 0;
};

}  // namespace

std::vector<SearchedFile> secret_files_searched(Inspector& inspector, int index) {
  const Invocation& search = inspector.trace.at(index);
  const Workspace::Entry directory = Workspace::Entry::directory;
  Workspace& workspace = *inspector.workspace;
  SecretFileSearch files(inspector, search);
  inspector.budget.spend(cost::search(inspector.trace.effects.size()), search.span);
  for (const Effect& effect : inspector.trace.effects) {
    if (effect.invocation != index || effect.access != Access::print || effect.machine != Machine::local) continue;
    const FindCommand* find = effect.search != nullptr ? effect.search->find : nullptr;
    if (effect.search == nullptr && effect.path.fixed()) files.add_named(std::string(effect.path.spelled));
    if (effect.search != nullptr ? find == nullptr : !effect.recursive) continue;
    const Word& word = find != nullptr ? *effect.search->word : effect.word;
    if (effect.path.fixed()) {
      if (workspace.entry_at(effect.path.spelled) == directory && inspector.may_spend(kMostSearchedEntries / 4))
        files.add_folder(workspace.real_path(effect.path.spelled), word.text, find);
      continue;
    }
    for (const std::string& path :
         entries_named(Look(inspector, index), effect.path).value_or(std::vector<std::string>())) {
      if (workspace.own_entry_at(path) == directory) files.add_folder(path, shown_path(inspector, path), find);
    }
  }
  return std::move(files.found);
}

}  // namespace argvet::evidence

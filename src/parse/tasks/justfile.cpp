#include "parse/tasks/justfile.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "parse/tasks/just_expression.hpp"
#include "paths/paths.hpp"

namespace argvet::tasks::just {
namespace {

class JustfileReader {
 public:
  JustfileReader(Justfile& justfile, Project& project, std::set<std::string>& seen, std::string path)
      : justfile_(justfile), project_(project), seen_(seen), path_(std::move(path)) {}

  void read() {
    if (!seen_.insert(path_).second) return;
    const Budget::Level level(project_.budget, {});
    text_ = project_.read(path_).value_or("");
    project_.budget.spend_on_text(text_.size() * 4, {});
    while (at_ < text_.size()) {
      const std::size_t end = end_of_item(text_, at_);
      Tokens tokens(text_.substr(at_, end - at_));
      at_ = end + 1;
      if (tokens.take("[")) {
        read_attributes(tokens);
      } else if (!tokens.at_end()) {
        if (!read_statement(tokens)) read_recipe(tokens);
        attributes_.clear();
      }
    }
    // What a file defines itself overrides what it imports.
    for (const std::string& path : imports_) JustfileReader(justfile_, project_, seen_, path).read();
  }

 private:
  void read_attributes(Tokens& tokens) {
    do {
      std::string& argument = attributes_[tokens.take_name()];
      if (tokens.take(":") || tokens.take("(")) argument = tokens.take_string().value_or(unknown_value());
      while (tokens.take(")") || tokens.take_string()) {
      }
    } while (tokens.take(","));
  }

  /// Returns false for a recipe, which may have any keyword as its name.
  bool read_statement(Tokens tokens) {
    const std::string_view keyword = tokens.take_name();
    if (tokens.take(":=")) return assign(keyword, tokens.rest(), attributes_.contains("export"));
    tokens.take("?");
    const std::string_view name = tokens.take_name();
    const std::string folder(parent_of(path_));
    if (tokens.take(":=")) {
      if (keyword == "set") justfile_.settings.emplace(name, tokens.rest());
      if (keyword == "alias") justfile_.aliases.emplace(name, trim(tokens.rest().substr(0, tokens.rest().find('#'))));
      return is_one_of(keyword, "set|alias") || assign(name, tokens.rest(), keyword == "export");
    }
    const std::optional<std::string> path = tokens.take_string();
    if (!tokens.at_end()) return false;
    if (keyword == "set") justfile_.settings.emplace(name, "true");
    if (keyword == "import" && path) imports_.push_back(path_from(folder, *path));
    if (keyword == "mod")
      justfile_.modules.emplace(name, module_file(path_from(folder, path.value_or(std::string(name)))));
    return true;
  }

  bool assign(std::string_view name, std::string_view expression, bool exports) {
    // Of two assignments in one file the last counts, and an imported one never does.
    if (assigned_.contains(name) || !justfile_.variables.contains(name)) {
      justfile_.variables[name] = expression;
      assigned_.insert(name);
    }
    if (exports) justfile_.exported.insert(name);
    return true;
  }

  std::string module_file(const std::string& path) {
    if (project_.read(path)) return path;
    if (project_.read(path + ".just")) return path + ".just";
    return project_.find_in(path, "mod.just|justfile|Justfile|.justfile");
  }

  void read_recipe(Tokens tokens) {
    tokens.take("@");
    const std::string_view name = tokens.take_name();
    Recipe recipe{name, tokens.rest(), std::exchange(attributes_, {}), {}, path_, text_};
    std::size_t indentation = 0;
    for (; at_ < text_.size() && contains(" \t\n", text_[at_]); at_ = line_from(text_, at_).end + 1) {
      const Span line = line_from(text_, at_);
      const std::size_t own = std::min(text_.substr(at_, line.size()).find_first_not_of(" \t"), line.size());
      if (recipe.body.empty() && own == line.size()) continue;
      if (recipe.body.empty()) indentation = own;
      recipe.body.push_back({line.start + std::min(indentation, own), line.end});
    }
    if (!name.empty()) justfile_.recipes.push_back(std::move(recipe));
  }

  Justfile& justfile_;
  Project& project_;
  std::set<std::string>& seen_;
  std::string path_;
  std::string_view text_;
  std::size_t at_ = 0;
  ByName<std::string> attributes_;
  std::set<std::string_view> assigned_;
  std::vector<std::string> imports_;
};

}  // namespace

Justfile read_justfile(const std::string& path, Project& project) {
  Justfile justfile{path};
  std::set<std::string> seen;
  JustfileReader(justfile, project, seen, path).read();
  return justfile;
}

}  // namespace argvet::tasks::just

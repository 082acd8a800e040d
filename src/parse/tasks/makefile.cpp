#include "parse/tasks/makefile.hpp"

#include <algorithm>
#include <utility>

#include "base/answer.hpp"
#include "base/text.hpp"
#include "paths/glob.hpp"

namespace argvet::tasks::make {
namespace {

/// A line outside recipes, without its comment and with a space for each line break.
std::string flattened(std::string_view line) {
  if (contains(line, '#')) line = line.substr(0, find_outside_references(line, "#"));
  std::string flat;
  for (std::size_t at = 0; (at = line.find('\\')) != npos;) {
    flat += line.substr(0, at);
    line.remove_prefix(at + 1);
    if (line.starts_with('\n')) {
      flat.erase(flat.find_last_not_of(" \t") + 1) += ' ';
      line = trim_start(line.substr(1));
    } else if (!line.starts_with('#')) {
      flat += '\\';
    }
  }
  return flat += line;
}

/// Takes the first word off `line` if it is one of `keywords`, and no variable or target of that name.
std::string_view take_keyword(std::string_view& line, std::string_view keywords) {
  const std::string_view text = trim_start(line);
  const std::string_view word = text.substr(0, text.find_first_of(" \t("));
  if (!is_one_of(word, keywords)) return {};
  const std::string_view rest = trim_start(text.substr(word.size()));
  if (matches_one_of(rest, "[=:]*|[?+!]=*")) return {};
  line = rest;
  return word;
}

/// The two sides of `(a,b)` or `"a" "b"`.
std::optional<std::pair<std::string_view, std::string_view>> sides_of(std::string_view test) {
  if (test.size() < 3) return std::nullopt;
  const std::size_t middle = test.front() == '(' ? find_outside_references(test, ",") : test.find(test.front(), 1);
  if (middle == npos) return std::nullopt;
  std::string_view right = trim_start(test.substr(middle + 1));
  if (test.front() != '(' && !right.empty()) right.remove_prefix(1);
  return std::pair(test.substr(1, middle - 1), right.substr(0, right.size() - 1));
}

class MakefileReader : MakefileReading {
 public:
  MakefileReader(const MakefileReading& reading, std::string path, std::string_view text, Answer applies)
      : MakefileReading(reading), path_(std::move(path)), text_(text), conditionals_{{applies, Answer::yes}} {}

  void read() {
    const Budget::Level level(project.budget, {});
    project.budget.spend_on_text(text_.size() * 4, {});
    expander.assign({"MAKEFILE_LIST", '+', path_}, makefile.globals);
    while (const std::optional<Span> line = next_line()) {
      if (in_rule_ && view(*line).starts_with(makefile.recipe_prefix)) {
        if (takes_rules()) makefile.rules.back().recipe.push_back({line->start + 1, line->end});
      } else if (const std::string flat = flattened(view(*line)); !trim(flat).empty() && !read_conditional(flat)) {
        read_statement(flat, *line);
      }
    }
  }

 private:
  struct Conditional {
    /// Whether the current branch is taken, with those around it.
    Answer applies;
    /// Whether this or an earlier branch is taken.
    Answer decided;
  };

  std::string_view view(Span span) const { return span.of(text_); }
  Answer applies() const { return conditionals_.back().applies; }
  bool takes_rules() const { return applies() != Answer::no || keeps_all_branches; }
  std::string names_in(std::string_view text) { return expander.expand_taking_unset_as_empty(text, makefile.globals); }

  std::optional<Span> next_line() {
    if (at_ >= text_.size()) return std::nullopt;
    const Span line{at_, end_of_logical_line(text_, at_)};
    at_ = line.end + 1;
    return line;
  }

  Answer evaluate(std::string_view directive, std::string_view test) {
    Answer truth = Answer::maybe;
    if (directive.ends_with("def")) {
      const std::string name(trim(names_in(test)));
      const std::optional<Variable> variable = expander.find(name, makefile.globals);
      const std::string value = variable ? variable->value : names_in(concat({"$(", name, ")"}));
      if (is_known(value)) truth = answer_of(!value.empty());
    } else if (const auto sides = sides_of(trim(test))) {
      const std::string left = names_in(trim(sides->first));
      const std::string right = names_in(sides->second);
      if (is_known(left) && is_known(right)) truth = answer_of(left == right);
    }
    return directive.starts_with("ifn") ? opposite(truth) : truth;
  }

  bool read_conditional(std::string_view line) {
    constexpr std::string_view kTests = "ifeq|ifneq|ifdef|ifndef";
    std::string_view directive = take_keyword(line, "ifeq|ifneq|ifdef|ifndef|else|endif");
    if (directive.empty()) return false;
    if (directive.starts_with("if")) {
      conditionals_.push_back({applies(), Answer::no});
    } else if (conditionals_.size() == 1) {
      return true;
    } else if (directive == "endif") {
      conditionals_.pop_back();
      return true;
    } else {
      directive = take_keyword(line, kTests);
    }
    const Answer test = directive.empty() ? Answer::yes : evaluate(directive, line);
    Conditional& conditional = conditionals_.back();
    conditional.applies = std::min({conditionals_.end()[-2].applies, opposite(conditional.decided), test});
    conditional.decided = std::max(conditional.decided, test);
    return true;
  }

  struct Modifiers {
    bool exports = false;
    bool overrides = false;
  };

  static Modifiers take_modifiers(std::string_view& line) {
    Modifiers modifiers;
    for (std::string_view word; !(word = take_keyword(line, "export|override|private")).empty();) {
      modifiers.exports |= word == "export";
      modifiers.overrides |= word == "override";
    }
    return modifiers;
  }

  Assignment completed(Assignment assignment, Modifiers modifiers) {
    assignment.name = names_in(assignment.name);
    assignment.origin = modifiers.overrides ? Origin::override_ : Origin::file;
    assignment.is_uncertain = applies() == Answer::maybe;
    if (modifiers.exports) makefile.exported.insert(assignment.name);
    return assignment;
  }

  void read_statement(std::string_view line, Span source) {
    const Modifiers modifiers = take_modifiers(line);
    const std::optional<Assignment> assignment =
        take_keyword(line, "define").empty() ? assignment_in(line) : read_definition(line);
    if (!takes_rules()) return;
    in_rule_ = false;
    const std::string_view directive =
        assignment ? "" : take_keyword(line, "include|-include|sinclude|undefine|unexport|vpath");
    if (!assignment && directive.empty() && !modifiers.exports) return read_rule(source);
    if (applies() == Answer::no) return;
    if (assignment) {
      expander.assign(completed(*assignment, modifiers), makefile.globals);
      const std::string_view value = assignment->value;
      if (assignment->name == ".RECIPEPREFIX") makefile.recipe_prefix = value.empty() ? '\t' : value.front();
      return;
    }
    makefile.exports_all |= modifiers.exports && line.empty();
    for (const std::string& name : words_of(names_in(line))) {
      if (directive.ends_with("include")) include(name);
      if (directive == "undefine") makefile.globals.variables.erase(name);
      if (directive == "unexport") makefile.exported.erase(name);
      if (modifiers.exports) makefile.exported.insert(name);
    }
  }

  /// From `define` to its `endef`.
  Assignment read_definition(std::string_view header) {
    Assignment definition = assignment_in(header).value_or(Assignment{std::string(trim(header))});
    Span body{std::min(at_, text_.size()), std::min(at_, text_.size())};
    std::size_t depth = 1;
    for (std::optional<Span> line = next_line(); line; body.end = line->end, line = next_line()) {
      std::string_view text = view(*line);
      if (text.starts_with(makefile.recipe_prefix)) continue;
      const std::string_view keyword = take_keyword(text, "define|endef");
      if (keyword == "define") ++depth;
      if (keyword == "endef" && --depth == 0) break;
    }
    definition.value = view(body);
    return definition;
  }

  void include(const std::string& name) {
    // A compiler writes these, by the hundred, and they hold no recipe.
    if (matches_one_of(name, "*.d|*.Po|*.Plo")) return;
    const std::string path = path_from(directory, name);
    if (const std::optional<std::string_view> text = project.read(path)) {
      MakefileReader(*this, path, *text, applies()).read();
    } else if (!is_known(name) || name.find_first_of("*?[") != npos || project.exists(path)) {
      expander.note_unread_part();
    }
  }

  void read_rule(Span source) {
    const std::string_view raw = view(source);
    const std::size_t end = find_outside_references(raw, ";#");
    const std::string header = flattened(raw.substr(0, end));
    const std::size_t colon = find_outside_references(header, ":");
    if (colon == npos) {
      if (!trim(names_in(header)).empty()) expander.note_unread_part();
      return;
    }
    Rule rule{.targets = file_names_in(header.substr(0, colon)), .file = path_, .text = text_};
    rule.has_double_colon = header[colon + 1] == ':';
    std::string_view rest = std::string_view(header).substr(colon + (rule.has_double_colon ? 2 : 1));
    if (assignment_in(rest)) return read_target_assignment(rule.targets, flattened(raw).substr(colon + 1));
    if (const std::size_t second = find_outside_references(rest, ":"); second != npos) {
      rule.static_pattern = trim(names_in(rest.substr(0, second)));
      rest.remove_prefix(second + 1);
    }
    rule.prerequisites = file_names_in(rest);
    if (end != npos && raw[end] == ';') rule.recipe.push_back({source.start + end + 1, source.end});
    note_default_goal(rule.targets);
    makefile.rules.push_back(std::move(rule));
    in_rule_ = true;
  }

  std::vector<std::string> file_names_in(std::string_view text) {
    std::string expanded = names_in(text);
    std::ranges::replace(expanded, '|', ' ');
    std::vector<std::string> names = words_of(expanded);
    for (std::string& name : names) name.erase(0, name.starts_with("./") ? 2 : 0);
    return names;
  }

  void read_target_assignment(const std::vector<std::string>& targets, std::string_view line) {
    const Modifiers modifiers = take_modifiers(line);
    std::optional<Assignment> assignment = assignment_in(line);
    if (!assignment || applies() == Answer::no) return;
    assignment = completed(std::move(*assignment), modifiers);
    project.budget.spend(targets.size() * (1 + line.size() / 8), {});
    for (const std::string& target : targets) makefile.target_assignments.push_back({target, *assignment});
  }

  void note_default_goal(const std::vector<std::string>& targets) {
    std::string& goal = makefile.globals.variables[".DEFAULT_GOAL"].value;
    for (const std::string& target : targets) {
      const bool is_special = contains(target, '%') || (target.starts_with('.') && !contains(target, '/'));
      if (goal.empty() && !is_special) goal = target;
    }
  }

  std::string path_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Conditional> conditionals_;
  /// Recipe lines belong to the last rule.
  bool in_rule_ = false;
};

}  // namespace

bool read_makefile(const std::string& path, const MakefileReading& reading) {
  const std::optional<std::string_view> text = reading.project.read(path);
  if (text) MakefileReader(reading, path, *text, Answer::yes).read();
  return text.has_value();
}

std::optional<Assignment> assignment_in(std::string_view line) {
  const std::size_t mark = find_outside_references(line, ":=");
  const std::size_t equals = line.find_first_not_of(':', mark);
  if (equals == npos || line[equals] != '=') return std::nullopt;
  const std::size_t end = mark == equals && mark > 0 && contains("?+!", line[mark - 1]) ? mark - 1 : mark;
  return Assignment{std::string(trim(line.substr(0, end))), end == equals ? '\0' : line[end],
                    std::string(trim_start(line.substr(equals + 1)))};
}

std::size_t end_of_logical_line(std::string_view text, std::size_t start) {
  for (std::size_t end = start; (end = text.find('\n', end)) != npos; ++end) {
    std::size_t first = end;
    while (first > start && text[first - 1] == '\\') --first;
    if ((end - first) % 2 == 0) return end;
  }
  return text.size();
}

}  // namespace argvet::tasks::make

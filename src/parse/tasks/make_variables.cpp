#include "parse/tasks/make_variables.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace argvet::tasks::make {
namespace {

/// The end of the reference whose `$` is at `at`.
std::size_t end_of_reference(std::string_view text, std::size_t at) {
  if (at + 1 >= text.size() || !contains("({", text[at + 1])) return std::min(at + 2, text.size());
  const char open = text[at + 1];
  const char close = open == '(' ? ')' : '}';
  std::size_t depth = 0;
  for (++at; at < text.size(); ++at) {
    if (text[at] == open) ++depth;
    if (text[at] == close && --depth == 0) return at + 1;
  }
  return text.size();
}

/// `$(words:from=to)`.
std::string substituted(std::string_view words, std::string_view from, std::string_view to, Budget& budget) {
  const std::string_view stem = contains(from, '%') ? "" : "%";
  std::string result;
  for (const std::string& word : words_of(words)) {
    budget.spend_on_text(from.size() + to.size() * 4, {});
    const std::optional<std::string_view> match = stem_of(concat({stem, from}), word);
    append_item(result, " ", !is_known(word) ? unknown_value() : match ? with_stem(concat({stem, to}), *match) : word);
  }
  return result;
}

}  // namespace

std::optional<Variable> Expander::find(std::string_view name, const Scope& scope) {
  const Variable* found = nullptr;
  for (const Scope* each = &scope; each != nullptr && found == nullptr; each = each->outer) {
    if (const auto entry = each->variables.find(name); entry != each->variables.end()) found = &entry->second;
  }
  if (found == nullptr || found->origin == Origin::built_in) {
    if (std::optional<std::string> value = project_.variable(name)) {
      return Variable{std::move(*value), environment_overrides_ ? Origin::overriding_environment : Origin::environment};
    }
  }
  if (found == nullptr) return std::nullopt;
  project_.budget.spend_on_text(found->value.size() * 4, {});
  return *found;
}

void Expander::assign(const Assignment& assignment, Scope& scope) {
  const auto& [name, operation, text, origin, is_uncertain] = assignment;
  const std::optional<Variable> old = find(name, scope);
  if (old && (old->origin > origin || operation == '?')) return;
  Variable variable{text, origin, operation != ':'};
  if (operation == '+' && old) variable.is_recursive = old->is_recursive;
  if (!variable.is_recursive) variable.value = expand(text, scope);
  if (operation == '+' && old && variable.value.empty()) return;
  if (operation == '!' || (is_uncertain && (!old || old->value != variable.value))) variable.value = unknown_value();
  if (operation == '+' && old && !old->value.empty()) variable.value = concat({old->value, " ", variable.value});
  scope.variables.insert_or_assign(name, std::move(variable));
}

std::string Expander::value_of(std::string_view name, const Scope& scope) {
  std::optional<Variable> variable = find(name, scope);
  if (!variable && (has_unread_part_ || !is_known(name))) return unknown_value();
  if (!variable) return is_name(name) ? unknown_value(name) : "";
  if (!variable->is_recursive || !contains(variable->value, '$')) return std::move(variable->value);
  if (std::ranges::find(active_, name) != active_.end()) return unknown_value();
  active_.push_back(name);
  std::string value = expand(variable->value, scope);
  active_.pop_back();
  return value;
}

std::string Expander::expand(std::string_view text, const Scope& scope) {
  if (!contains(text, '$')) return std::string(text);
  MappedText result;
  expand(text, {0, text.size()}, scope, result);
  return std::move(result.text);
}

void Expander::expand(std::string_view file, Span span, const Scope& scope, MappedText& result) {
  const Budget::Level level(project_.budget, {});
  file = file.substr(0, span.end);
  for (std::size_t at = span.start; at < span.end;) {
    const std::size_t dollar = std::min(file.find('$', at), span.end);
    result.copy(file, {at, dollar});
    if (dollar == span.end) break;
    at = end_of_reference(file, dollar);
    const std::string value = reference(file.substr(dollar, at - dollar), scope);
    project_.budget.spend(2 + (at - dollar + value.size()) / 8, {});
    result.append(value, {dollar, at});
  }
}

std::string Expander::expand_taking_unset_as_empty(std::string_view text, const Scope& scope) {
  std::string expanded = expand(text, scope);
  if (has_unread_part_ || is_known(expanded)) return expanded;
  std::string result;
  for_each_part(
      expanded, [&](Span span) { result.append(expanded, span.start, span.size()); },
      [&](Span, std::string_view variable) { result += variable.empty() ? unknown_value() : ""; });
  return result;
}

std::string Expander::reference(std::string_view source, const Scope& scope) {
  if (source == "$$" || source == "$") return "$";
  if (source.size() == 2) return value_of(source.substr(1), scope);
  const std::string_view inside = source.substr(2, source.size() - 3);
  const std::size_t end = find_outside_references(inside, ": \t\n");
  if (end == npos) return value_of(expand_taking_unset_as_empty(inside, scope), scope);
  if (inside[end] != ':') return function(inside.substr(0, end), inside.substr(end + 1), scope);
  const std::string change = expand(inside.substr(end + 1), scope);
  const std::size_t equals = change.find('=');
  if (equals == npos || !is_known(change)) return unknown_value();
  return substituted(value_of(expand(inside.substr(0, end), scope), scope), std::string_view(change).substr(0, equals),
                     std::string_view(change).substr(equals + 1), project_.budget);
}

std::string Expander::function(std::string_view name, std::string_view arguments, const Scope& scope) {
  if (name == "eval") note_unread_part();
  if (is_one_of(name, "eval|info|warning|error")) return {};
  if (name == "strip") return substituted(expand_taking_unset_as_empty(arguments, scope), "", "", project_.budget);
  if (name != "call") return unknown_value();
  Scope parameters{&scope};
  for (std::size_t start = 0, end = 0; start <= arguments.size(); start = end + 1) {
    end = std::min(find_outside_references(arguments, ",", start), arguments.size());
    parameters.variables.emplace(std::to_string(parameters.variables.size()),
                                 Variable{expand(arguments.substr(start, end - start), scope)});
  }
  return value_of(trim(parameters.variables["0"].value), parameters);
}

std::size_t find_outside_references(std::string_view text, std::string_view characters, std::size_t start) {
  for (std::size_t at = start; at < text.size();) {
    const char c = text[at];
    if (!is_name_char(c) && contains(characters, c)) return at;
    at = c == '$' ? end_of_reference(text, at) : at + (c == '\\' ? 2 : 1);
  }
  return npos;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0, end = 0; (start = text.find_first_not_of(" \t\n", end)) != npos;) {
    end = text.find_first_of(" \t\n", start);
    words.emplace_back(text.substr(start, end - start));
  }
  return words;
}

std::optional<std::string_view> stem_of(std::string_view pattern, std::string_view name) {
  const std::size_t percent = pattern.find('%');
  if (percent == npos) return pattern == name ? std::optional(std::string_view()) : std::nullopt;
  const std::size_t fixed = pattern.size() - 1;
  if (name.size() < fixed || !name.starts_with(pattern.substr(0, percent)) ||
      !name.ends_with(pattern.substr(percent + 1))) {
    return std::nullopt;
  }
  return name.substr(percent, name.size() - fixed);
}

std::string with_stem(std::string_view pattern, std::string_view stem) {
  const std::size_t percent = pattern.find('%');
  return percent == npos ? std::string(pattern)
                         : concat({pattern.substr(0, percent), stem, pattern.substr(percent + 1)});
}

}  // namespace argvet::tasks::make

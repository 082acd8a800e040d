#include <algorithm>

#include "rules/format/pattern_reader.hpp"

namespace argvet {
namespace {

/// Reads "a|b", each alternative of which must pass `is_possible`.
std::string_view read_choices(const JsonPlace& place, bool (*is_possible)(std::string_view), std::string_view problem) {
  const std::string_view choices = place.text();
  for (const std::string_view choice : Split(choices, '|')) {
    if (choice.empty() || !is_possible(choice)) place.fail(concat({"`", choice, "` could never match: ", problem}));
  }
  return choices;
}

std::string_view read_flags(const JsonPlace& place) {
  return read_choices(
      place,
      [](std::string_view flag) {
        return flag.size() > 1 && flag.front() == '-' && flag != "--" && !contains(flag, ' ');
      },
      "a flag is one word that starts with `-`");
}

std::string_view read_operand(const JsonPlace& place) {
  return read_choices(
      place, [](std::string_view operand) { return operand == "-" || operand.front() != '-'; },
      "a word that starts with `-` is a flag, not an operand");
}

std::string_view read_subcommand(const JsonPlace& place) {
  if (place.value.is_string() && place.value.get_ref<const std::string&>().empty()) return {};
  if (contains(place.text(), ' ')) place.fail("could never match: it is one operand; use subcommand2 for the next");
  return read_operand(place);
}

FlagValues read_flag_values(const JsonPlace& place) {
  FlagValues condition;
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key == "flag") {
      condition.flag = read_flags(field);
    } else if (key == "values") {
      condition.values = field.texts();
    } else {
      field.fail_unknown_key();
    }
  });
  if (condition.flag.empty() || condition.values.empty()) place.fail("could never match: it needs a flag and values");
  return condition;
}

ArgPath read_arg_path(const JsonPlace& place) {
  ArgPath path;
  place.members([&](std::string_view key, const JsonPlace& field) {
    if (key == "root") {
      path.root = field.text();
      if (contains(path.root, '/')) field.fail("could never match: it is one segment, without `/`");
    } else if (key == "segments") {
      path.segments = field.count(1);
    } else {
      field.fail_unknown_key();
    }
  });
  if (path.root.empty() || path.segments == 0) place.fail("could never match: it needs a root and segments");
  return path;
}

void read_field(std::string_view key, const JsonPlace& field, Pattern& pattern) {
  if (key == "command") {
    pattern.command = read_choices(
        field, [](std::string_view name) { return name.find_first_of("/ \t") == npos; }, "a command is one base name");
  } else if (key == "subcommand" || key == "subcommand2") {
    (key == "subcommand" ? pattern.subcommand : pattern.subcommand2) = read_subcommand(field);
  } else if (key == "operands" || key == "not_operands") {
    (key == "operands" ? pattern.operands : pattern.not_operands) = field.list(read_operand);
  } else if (key == "value_flags") {
    pattern.value_flags = field.arena.keep_text(separated(field.list(read_flags), "|"));
  } else if (key == "flags" || key == "not_flags") {
    (key == "flags" ? pattern.flags : pattern.not_flags) = field.list(read_flags);
  } else if (key == "flag_values" || key == "not_flag_values") {
    (key == "flag_values" ? pattern.flag_values : pattern.not_flag_values) = field.list(read_flag_values);
  } else if (key == "arg_prefixes") {
    pattern.arg_prefixes = field.list(read_operand);
  } else if (key == "arg_paths") {
    pattern.arg_paths = field.list(read_arg_path);
  } else if (key == "environment") {
    pattern.environment = field.texts();
  } else if (key == "min_operands" || key == "max_operands") {
    (key == "min_operands" ? pattern.min_operands : pattern.max_operands) = field.count();
  } else if (key == "current_branch" || key == "pushed_branch") {
    (key == "current_branch" ? pattern.current_branch : pattern.pushed_branch) = read_choices(
        field, [](std::string_view name) { return name == kDefaultBranch || name.find_first_of(": ") == npos; },
        "expected a shell pattern for a branch, or :default");
  } else if (key == "production") {
    pattern.production = field.boolean();
  } else if (key == "after_cd") {
    pattern.after_cd = !field.value.is_null() && field.boolean();
  } else {
    field.fail_unknown_key();
  }
}

}  // namespace

Pattern read_pattern(const JsonPlace& place, Pattern pattern) {
  place.members([&](std::string_view key, const JsonPlace& field) { read_field(key, field, pattern); });
  if (pattern.command.empty()) place.fail("could never match: it names no command");
  if (!pattern.pushed_branch.empty() && !is_one_of("git", pattern.command))
    place.fail("could never match: only git has a pushed_branch");
  const std::size_t needed = !pattern.subcommand2.empty() ? 2 : !pattern.subcommand.empty() ? 1 : 0;
  if (std::max(needed, pattern.min_operands) > pattern.max_operands) {
    place.fail("could never match: it needs more operands than max_operands");
  }
  for (const std::string_view group : pattern.flags) {
    if (group == "--help" || std::ranges::count(pattern.not_flags, group) > 0) {
      place.fail(concat({"could never match: `", group, "` is both required and ruled out"}));
    }
  }
  return pattern;
}

}  // namespace argvet

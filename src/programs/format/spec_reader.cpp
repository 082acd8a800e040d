#include "programs/format/spec_reader.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace argvet {
namespace {

constexpr std::pair<std::string_view, std::string_view Syntax::*> kFlagLists[] = {
    {"value_flags", &Syntax::valued},     {"attached_value_flags", &Syntax::attached},
    {"number_flags", &Syntax::numeric},   {"abbreviated_flags", &Syntax::abbreviated},
    {"final_flags", &Syntax::final},      {"help_flags", &Syntax::help},
    {"harmless_flags", &Syntax::harmless}};

/// In the order in which they take effect.
constexpr std::pair<std::string_view, WordRole> kRoles[] = {
    {"reads", {.access = Access::read}},         {"prints", {.access = Access::print}},
    {"uploads", {.access = Access::upload}},     {"writes", {.access = Access::write}},
    {"edits", {.access = Access::edit}},         {"creates", {.access = Access::create}},
    {"removes", {.access = Access::remove}},     {"changes_mode", {.access = Access::change}},
    {"launches", {WordRole::Kind::command}},     {"launches_package", {WordRole::Kind::package_command}},
    {"shell", {WordRole::Kind::shell}},          {"joined_shell", {WordRole::Kind::joined_shell}},
    {"code_files", {WordRole::Kind::code_file}}, {"code", {WordRole::Kind::code}}};

constexpr std::pair<std::string_view, Selector::Source> kSources[] = {
    {"operands", Selector::Source::operands},
    {"operands[-1]", Selector::Source::last_operand},
    {"after --", Selector::Source::after_dashes},
    {"input", Selector::Source::input},
    {"input if no operands", Selector::Source::input_if_no_operands},
    {".", Selector::Source::current_directory}};
constexpr std::pair<std::string_view, SideEffects> kSideEffects[] = {
    {"none", SideEffects::none}, {"no_files", SideEffects::no_files}, {"any", SideEffects::any}};
constexpr std::pair<std::string_view, Machine> kMachines[] = {
    {"local", Machine::local}, {"remote", Machine::remote}, {"throwaway", Machine::throwaway}};
constexpr std::pair<std::string_view, Language> kLanguages[] = {
    {"python", Language::python}, {"javascript", Language::javascript},
    {"ruby", Language::ruby},     {"perl", Language::perl},
    {"php", Language::php},       {"awk", Language::awk},
    {"sql", Language::sql},       {"other", Language::other}};

template <class T, std::size_t Size>
const T* look_up(const std::pair<std::string_view, T> (&table)[Size], std::string_view name) {
  const auto* row = std::find_if(table, table + Size, [&](const auto& each) { return each.first == name; });
  return row == table + Size ? nullptr : &row->second;
}

template <class T, std::size_t Size>
T read_choice(const JsonPlace& place, const std::pair<std::string_view, T> (&table)[Size]) {
  if (const T* value = look_up(table, place.text())) return *value;
  std::string names;
  for (const auto& row : table) append_item(names, ", ", row.first);
  place.fail("expected one of " + names);
}

JsonPlace member_of(const JsonPlace& place, std::string_view key) {
  return {place.value.at(std::string(key)), place.file, concat({place.path, ".", key}), place.arena};
}

/// Calls `visit` for a lone value, or for each element of an array.
template <class Visit>
void one_or_each(const JsonPlace& place, const Visit& visit) {
  if (!place.value.is_array()) return visit(place);
  place.list([&](const JsonPlace& element) {
    visit(element);
    return true;
  });
}

void check_names(const JsonPlace& place, std::string_view names, bool are_flags) {
  if (names.empty() || names.ends_with('|')) place.fail("a name must not be empty");
  for (const std::string_view name : Split(names, '|')) {
    if (name.empty()) place.fail("a name must not be empty");
    if (name.find_first_of(" \t\n") != npos) place.fail(concat({"`", name, "` holds a space: part names with `|`"}));
    if (are_flags && (name.size() < 2 || !name.starts_with('-') || contains(name, '=')))
      place.fail(concat({"`", name, "` is no flag: write it like `-f` or `--force`"}));
  }
}

void add_names(const JsonPlace& place, std::string_view& names, bool are_flags = true) {
  std::string all(names);
  one_or_each(place, [&](const JsonPlace& element) {
    const std::string_view more = element.text();
    check_names(element, more, are_flags);
    append_item(all, "|", more);
  });
  names = place.arena.keep_text(all);
}

Selector read_selector(const JsonPlace& place, std::string_view text, bool is_target) {
  constexpr std::string_view kChosen = "chosen ";
  if (is_target && text.starts_with('$')) return {Selector::Source::variables, text.substr(1)};
  if (is_target && text.starts_with(kChosen)) return {Selector::Source::chosen, text.substr(kChosen.size())};
  if (const Selector::Source* source = look_up(kSources, text)) return {*source};
  if (text.starts_with('-')) {
    check_names(place, text, true);
    return {Selector::Source::flags, text};
  }
  constexpr std::string_view kIndexed = "operands[";
  if (text.starts_with(kIndexed) && text.ends_with(']')) {
    const bool to_end = text.ends_with(":]");
    const std::string_view index = text.substr(kIndexed.size(), text.size() - kIndexed.size() - (to_end ? 2 : 1));
    if (const auto first = parse_integer(index); first && is_digits(index))
      return {.first = static_cast<std::size_t>(*first), .count = to_end ? npos : 1};
  }
  place.fail(concat({"`", text, "` selects nothing: expected operands, operands[N], operands[N:], operands[-1], ",
                     "after --, flags such as -o|--output, input, or ."}));
}

Selectors read_selectors(const JsonPlace& place, bool is_target = false) {
  constexpr std::string_view kElse = " else ";
  List<Selector> selectors(place.arena);
  for (std::string_view rest = place.text();;) {
    const std::size_t end = rest.find(kElse);
    selectors.add(read_selector(place, rest.substr(0, end), is_target));
    if (end == npos) return selectors.items();
    rest.remove_prefix(end + kElse.size());
  }
}

std::span<const CredentialMark> read_credentials(const JsonPlace& place) {
  List<CredentialMark> marks(place.arena);
  const auto add = [&](std::string_view when, const JsonPlace& field) {
    const std::string_view words = field.text();
    for (const std::string_view word : Split(words, '|'))
      check_names(field, word, !is_one_of(word, "input|operands[-1]|operands[1:]"));
    marks.add({place.arena.keep_text(when), words});
  };
  place.value.is_object() ? place.members(add) : add("", place);
  return marks.items();
}

Trait read_trait(const JsonPlace& place) {
  const auto* name = std::ranges::find(kTraitNames, place.text());
  if (name == std::end(kTraitNames)) place.fail("there is no such trait");
  return static_cast<Trait>(name - kTraitNames);
}

/// Each of these readers returns false for a key that is not its own.
bool read_syntax(std::string_view key, const JsonPlace& field, Syntax& syntax) {
  if (const auto* list = look_up(kFlagLists, key)) {
    add_names(field, syntax.**list);
  } else if (key == "commands" || key == "abbreviated_commands") {
    add_names(field, key == "commands" ? syntax.commands : syntax.abbreviated_commands, false);
  } else if (key == "options_end_at") {
    syntax.options_end_at = field.count();
  } else if (key == "any_flags") {
    syntax.any_flags = field.boolean();
  } else if (key == "single_dash" || key == "separate_options") {
    (key == "single_dash" ? syntax.single_dash : syntax.separate) = field.boolean();
  } else {
    return false;
  }
  return true;
}

bool read_condition(std::string_view key, const JsonPlace& field, FormCondition& condition) {
  if (key == "flags" || key == "only_flags") {
    add_names(field, key == "flags" ? condition.flags : condition.only_flags);
    if ((key == "flags" ? condition.flags : condition.only_flags).empty()) field.fail("must not be empty");
  } else if (key == "min_operands" || key == "max_operands") {
    (key == "min_operands" ? condition.min_operands : condition.max_operands) = field.count();
  } else {
    return false;
  }
  return true;
}

bool read_behaviour(std::string_view key, const JsonPlace& field, ProgramForm& form) {
  if (key == "read_only") {
    form.read_only = field.boolean();
    form.side_effects = form.read_only ? SideEffects::none : SideEffects::any;
  } else if (key == "side_effects") {
    form.read_only = false;
    form.side_effects = read_choice(field, kSideEffects);
  } else if (key == "unsafe_flags") {
    add_names(field, form.unsafe_flags);
  } else if (key == "traits") {
    one_or_each(field, [&](const JsonPlace& element) { form.traits.add(read_trait(element)); });
  } else if (key == "recursive" && field.value.is_boolean()) {
    form.recursive = field.boolean();
  } else if (key == "recursive") {
    add_names(field, form.recursive_flags);
  } else if (key == "language") {
    form.language = read_choice(field, kLanguages);
  } else if (key == "machine") {
    form.machine = read_choice(field, kMachines);
  } else if (key == "directory") {
    form.directory = read_selectors(field);
  } else if (key == "label") {
    form.label = field.text();
  } else if (key == "chooses") {
    form.chooses = field.text();
  } else if (key == "default_port") {
    form.default_port = field.arena.keep_text(std::to_string(field.count(1, 65535)));
  } else {
    return look_up(kRoles, key) != nullptr;
  }
  return true;
}

void add_roles(const JsonPlace& place, ProgramForm& form) {
  List<WordRole> roles(place.arena);
  roles.add_all(form.roles);
  for (const auto& row : kRoles) {
    if (!place.value.contains(std::string(row.first))) continue;
    one_or_each(member_of(place, row.first),
                [&](const JsonPlace& element) { roles.add(row.second).words = read_selectors(element); });
  }
  form.roles = roles.items();
}

/// The operand, counting from 1, at which the command that the form launches starts. Else 0.
std::size_t command_start(const ProgramForm& form) {
  for (const WordRole& role : form.roles) {
    const bool launches = role.kind == WordRole::Kind::command || role.kind == WordRole::Kind::package_command;
    if (launches && role.words.front().source == Selector::Source::operands) return role.words.front().first + 1;
  }
  return 0;
}

std::size_t depth_of(std::string_view path) { return static_cast<std::size_t>(std::ranges::count(path, ' ')); }

/// Whether the same operands choose both paths.
bool overlap(std::string_view left, std::string_view right) {
  if (depth_of(left) != depth_of(right)) return false;
  Split others(right, ' ');
  for (const std::string_view choices : Split(left, ' ')) {
    if (std::ranges::none_of(Split(choices, '|'), [&](std::string_view choice) { return is_one_of(choice, *others); }))
      return false;
    ++others;
  }
  return true;
}

class SpecReader {
 public:
  SpecReader(Arena& arena, const Program& start, bool built_in) : arena_(arena), program_(start), built_in_(built_in) {}

  Program read(const JsonPlace& place) {
    const std::span<const ProgramForm> earlier = program_.forms;
    ProgramForm general = earlier.empty() ? ProgramForm{} : earlier.back();
    read_entry(place, general, &program_.syntax, Level::program);
    if (place.value.contains("subcommands")) read_subcommands(member_of(place, "subcommands"), general);
    read_cases(place, general);
    if (!earlier.empty()) forms_.insert(forms_.end(), earlier.begin(), earlier.end() - 1);
    forms_.push_back(general);
    subcommands_.insert(subcommands_.end(), program_.subcommands.begin(), program_.subcommands.end());
    program_.forms = arena_.keep_all(forms_);
    program_.subcommands = arena_.keep_all(subcommands_);
    return program_;
  }

 private:
  enum class Level : std::uint8_t { program, subcommand, one_case };
  struct Given {
    bool syntax = false;
    bool behaviour = false;
    bool condition = false;
  };

  /// A subcommand or a case starts with all but the roles of what holds it.
  static ProgramForm inherited(ProgramForm form) {
    form.roles = {};
    form.label = {};
    return form;
  }

  bool read_program_key(std::string_view key, const JsonPlace& field) {
    if (key == "stage_variable") {
      program_.stage_variable = field.text();
    } else if (key == "targets") {
      List<Selectors> targets(arena_);
      targets.add_all(program_.targets);
      one_or_each(field, [&](const JsonPlace& element) { targets.add(read_selectors(element, true)); });
      program_.targets = targets.items();
    } else if (key == "credentials") {
      program_.credentials = read_credentials(field);
    } else if (key == "examples") {
      List<ProgramExample> examples(arena_);
      field.members([&](std::string_view command, const JsonPlace& summary) {
        if (trim(command).empty()) field.fail("an example must not be empty");
        examples.add({arena_.keep_text(command), summary.text()});
      });
      program_.examples = examples.items();
    } else {
      return key == "subcommands";
    }
    return true;
  }

  Given read_entry(const JsonPlace& place, ProgramForm& form, Syntax* syntax, Level level) {
    Given given;
    place.members([&](std::string_view key, const JsonPlace& field) {
      if (key == "describer" && built_in_) {
        form.describer = {field.value.is_null() ? std::string_view{} : field.text()};
        given.behaviour = true;
      } else if (read_behaviour(key, field, form) || (key == "cases" && level != Level::one_case)) {
        given.behaviour = true;
      } else if (syntax != nullptr && read_syntax(key, field, *syntax)) {
        given.syntax = true;
      } else if (level == Level::one_case && read_condition(key, field, form.condition)) {
        given.condition = true;
      } else if (key == "note") {
        field.text();
      } else if (level != Level::program || !read_program_key(key, field)) {
        field.fail_unknown_key();
      }
    });
    if (place.value.contains("read_only") && place.value.contains("side_effects"))
      place.fail("give either read_only or side_effects");
    add_roles(place, form);
    if (syntax != nullptr && syntax->options_end_at == 0 && !place.value.contains("options_end_at")) {
      syntax->options_end_at = command_start(form);
      given.syntax = given.syntax || syntax->options_end_at != 0;
    }
    return given;
  }

  void read_cases(const JsonPlace& holder, const ProgramForm& general) {
    if (!holder.value.contains("cases")) return;
    member_of(holder, "cases").list([&](const JsonPlace& place) {
      ProgramForm form = inherited(general);
      if (!read_entry(place, form, nullptr, Level::one_case).condition)
        place.fail("a case needs flags, only_flags, min_operands or max_operands");
      if (form.condition.min_operands > form.condition.max_operands)
        place.fail("could never apply: min_operands is above max_operands");
      forms_.push_back(form);
      return true;
    });
  }

  void read_subcommands(const JsonPlace& place, const ProgramForm& general) {
    struct Entry {
      std::string_view path;
      std::string_view key;
    };
    std::vector<Entry> entries;
    place.members([&](std::string_view key, const JsonPlace& field) {
      if (key.empty()) field.fail("a name must not be empty");
      for (const std::string_view path : Split(key, ',')) {
        if (trim(path).empty()) field.fail("a name must not be empty");
        for (const std::string_view choices : Split(trim(path), ' ')) check_names(field, choices, false);
        entries.push_back({arena_.keep_text(trim(path)), arena_.keep_text(key)});
      }
    });
    // A longer path is tried first.
    std::ranges::stable_sort(entries, std::ranges::greater{}, [](const Entry& entry) { return depth_of(entry.path); });
    for (const Entry& entry : entries) read_subcommand(member_of(place, entry.key), entry.path, general);
  }

  void read_subcommand(const JsonPlace& place, std::string_view path, const ProgramForm& general) {
    const auto is_rival = [&](const Subcommand& each) { return overlap(each.path, path); };
    const auto earlier = std::ranges::find_if(program_.subcommands, is_rival);
    Syntax syntax = earlier != program_.subcommands.end() ? earlier->syntax : Syntax{};
    ProgramForm form = inherited(general);
    form.condition.subcommand = path;
    const Given given = read_entry(place, form, &syntax, Level::subcommand);
    if (given.syntax) {
      if (std::ranges::any_of(subcommands_, is_rival)) place.fail("another entry gives this subcommand's options");
      subcommands_.push_back({path, syntax});
    }
    if (!given.behaviour && given.syntax) return;
    if (std::ranges::any_of(forms_, [&](const ProgramForm& each) { return overlap(each.condition.subcommand, path); }))
      place.fail("another entry says what this subcommand does");
    read_cases(place, form);
    forms_.push_back(form);
  }

  Arena& arena_;
  Program program_;
  bool built_in_;
  std::vector<ProgramForm> forms_;
  std::vector<Subcommand> subcommands_;
};

}  // namespace

Program read_spec(const JsonPlace& place, std::string_view names, const Program* base, bool built_in) {
  check_names(place, names, false);
  if (contains(names, '/')) place.fail("give the program's name without its folder");
  Program start{.names = place.arena.keep_text(names)};
  if (place.value.is_string()) {
    start.alias_of = place.text();
    if (start.alias_of.find_first_of(" \t\n|/$") != npos) place.fail("expected an object, or one program's name");
    return start;
  }
  if (contains(names, '$')) place.fail("a variable can only stand for a program, as in \"$DOCKER\": \"docker\"");
  if (base != nullptr) start = *base;
  start.examples = {};
  start.configured = !built_in && (base == nullptr || base->configured);
  return SpecReader(place.arena, start, built_in).read(place);
}

}  // namespace argvet

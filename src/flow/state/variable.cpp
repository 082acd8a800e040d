#include "flow/state/variable.hpp"

#include <algorithm>

#include "paths/glob.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostAlternatives = 16;

std::uint64_t hash_of_variable(const Variable* variable) { return variable != nullptr ? variable->hash() : 0; }

/// The value, if it is one word.
const Word* scalar_of(const Variable& variable) {
  const bool is_scalar = variable.value && variable.value->size() == 1 && !is_open_ended(variable.value->front());
  return is_scalar ? &variable.value->front() : nullptr;
}

bool is_some_number(const Word& word) {
  const Unknown* unknown = word.parts.size() == 1 ? word.leading_unknown() : nullptr;
  return unknown != nullptr ? unknown->source == Unknown::Source::number : word.known() && is_digits(word.text);
}

std::optional<Value> common_value(Arena& arena, std::string_view name, const Variable& left, const Variable& right) {
  if (Variable{left.value}.hash() == Variable{right.value}.hash()) return left.value;
  const Word* one = scalar_of(left);
  const Word* other = scalar_of(right);
  if (one == nullptr || other == nullptr) return std::nullopt;
  const bool numbers = is_some_number(*one) && is_some_number(*other);
  const Unknown unknown{.source = numbers ? Unknown::Source::number : Unknown::Source::variable,
                        .may_be_empty = is_empty(*one) != Answer::no || is_empty(*other) != Answer::no,
                        .name = name};
  return Value{arena.keep(unknown_word(arena, unknown, arena.join({"$", name}), {})), 1};
}

Variable common_part(Arena& arena, std::string_view name, const Variable* one, const Variable* other) {
  const Variable left = one != nullptr ? *one : Variable{};
  const Variable right = other != nullptr ? *other : Variable{};
  const bool opaque = left.opaque || right.opaque || left.readonly != right.readonly;
  return {.value = opaque || left.reference != right.reference ? std::nullopt : common_value(arena, name, left, right),
          .exported = left.exported || right.exported,
          .readonly = left.readonly && right.readonly,
          .array = left.array || right.array,
          .reference = left.reference || right.reference,
          .opaque = opaque,
          .local = left.local || right.local,
          .temporary = left.temporary && right.temporary,
          .in_doubt = left.in_doubt || right.in_doubt};
}

void add_alternatives(List<Alternative>& all, const Variable* variable, const AssumedFailure* failure) {
  const auto add = [&](Alternative added) {
    if (added.assumed_failure == nullptr) added.assumed_failure = failure;
    Alternative* same = std::ranges::find(all, added.hash, &Alternative::hash);
    if (same == all.end()) {
      all.add(added);
    } else if (added.assumed_failure == nullptr) {
      *same = added;
    }
  };
  if (variable == nullptr || variable->alternatives.empty())
    return add({variable, nullptr, hash_of_variable(variable)});
  std::ranges::for_each(variable->alternatives, add);
}

}  // namespace

std::uint64_t hash_of(const Word& word, std::uint64_t hash) {
  for (const Part& part : word.parts) {
    hash = hash_of(part.text, hash + static_cast<std::uint64_t>(part.kind));
    if (const Unknown* unknown = part.unknown) {
      hash = hash_of(unknown->name, hash + 4 * static_cast<std::uint64_t>(unknown->source) +
                                        (unknown->may_be_empty ? 2 : 0) + (unknown->checked ? 1 : 0));
      if (unknown->source == Unknown::Source::found) hash = hash_of(unknown->word->text, hash);
    }
  }
  return hash_of("\n", hash);
}

std::uint64_t Variable::hash() const {
  std::uint64_t hash = 1;
  for (const bool flag : {value.has_value(), exported, readonly, array, reference, opaque, local, temporary, in_doubt})
    hash = 2 * hash + (flag ? 1 : 0);
  hash = hash_of("=", hash << 8);
  for (const Word& element : value.value_or(Value{})) hash = hash_of(element, hash);
  // A sum, since their order does not matter.
  for (const Alternative& each : alternatives) hash += hash_of(each.assumed_failure != nullptr ? "!" : "|", each.hash);
  return hash;
}

bool is_set_by_shell(std::string_view name) {
  if (name.front() < 'A' || name.front() > '_') return false;
  return matches_one_of(name,
                        "_|BASHOPTS|BASHPID|BASH_ARG[CV]|BASH_COMMAND|BASH_LINENO|BASH_REMATCH|BASH_SUBSHELL|COPROC*|"
                        "DIRSTACK|EPOCHREALTIME|EPOCHSECONDS|EUID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|"
                        "RANDOM|SECONDS|SHELLOPTS|SHLVL|SRANDOM|UID");
}

Word some_elements(Arena& arena, std::string_view name, Span span) {
  return unknown_word(arena, {.splits = true, .name = name}, name == "@" ? "$@" : arena.join({"${", name, "[@]}"}),
                      span);
}

const Variable* either_variable(Arena& arena, std::string_view name, const Variable* left, const Variable* right,
                                const AssumedFailure* right_failure) {
  List<Alternative> all(arena);
  add_alternatives(all, left, nullptr);
  add_alternatives(all, right, right_failure);
  if (all.size() == 1) return left;
  // Whoever reads it without choosing an alternative is on a course without the failure.
  Variable both = common_part(arena, name, left, right_failure != nullptr ? left : right);
  std::span<Alternative> kept = all.items();
  if (kept.size() > kMostAlternatives) {
    // The oldest and the newest stay, and one unknown stands for the rest.
    constexpr std::size_t kHalf = kMostAlternatives / 2;
    const Variable* rest = arena.keep(both);
    std::ranges::copy(kept.last(kHalf - 1), kept.begin() + kHalf);
    kept = kept.first(kMostAlternatives);
    const bool has_rest = std::ranges::find(kept, rest->hash(), &Alternative::hash) < kept.end() - 1;
    kept.back() = {rest, nullptr, rest->hash()};
    if (has_rest) kept = kept.first(kept.size() - 1);
  }
  both.alternatives = kept;
  return arena.keep(both);
}

const Variable* with_other_value(Arena& arena, std::string_view name, const Variable& variable) {
  Variable changed = variable;
  changed.alternatives = {};
  changed.value.reset();
  if (const Word* old = variable.array ? nullptr : scalar_of(variable)) {
    const Unknown unknown{.may_be_empty = is_empty(*old) != Answer::no, .name = name};
    changed.value = Value{arena.keep(unknown_word(arena, unknown, arena.join({"$", name}), {})), 1};
  }
  return arena.keep(changed);
}

const Variable* as_inherited(Arena& arena, std::string_view name, const Variable& variable) {
  if (!variable.exported || variable.array || variable.reference) return nullptr;
  if (variable.alternatives.empty())
    return arena.keep(Variable{.value = variable.value, .exported = true, .in_doubt = variable.in_doubt});
  const Variable* all = nullptr;
  for (const Alternative& each : variable.alternatives) {
    const Variable* own = each.variable != nullptr ? as_inherited(arena, name, *each.variable) : nullptr;
    all = &each == variable.alternatives.data() ? own : either_variable(arena, name, all, own, each.assumed_failure);
  }
  if (all == nullptr) return nullptr;
  Variable* inherited = arena.keep(*all);
  inherited->in_doubt = all->in_doubt || variable.in_doubt;
  return inherited;
}

const Variable* widen_variable(Arena& arena, std::string_view name, const Variable* left, const Variable* right) {
  if (left != nullptr && !left->alternatives.empty()) {
    List<Alternative> all(arena);
    add_alternatives(all, left, nullptr);
    add_alternatives(all, right, nullptr);
    if (all.size() == left->alternatives.size()) return left;
  }
  return arena.keep(common_part(arena, name, left, right));
}

}  // namespace argvet

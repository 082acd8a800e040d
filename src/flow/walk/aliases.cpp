#include "flow/builtins/builtin.hpp"

// Aliases that the line defines. Whether one is in force depends on when the shell parsed the command, so a command is
// walked both with and without it.
namespace argvet::flow {
namespace {

constexpr std::string_view kArgumentsOfAlias = "_arguments_of_alias";

/// The name under which an alias is kept among the variables.
std::string alias_key(std::string_view name) { return concat({"alias ", name}); }

}  // namespace

Outcome run_alias(Builtin& self) {
  Arena& arena = self.arena();
  for (const Word& word : self.words()) {
    const std::size_t equals = word.known_prefix().find('=');
    if (equals != npos) {
      self.state.variables.set(arena, arena.keep_text(alias_key(word.text.substr(0, equals))),
                               {.value = Value{arena.keep(slice(arena, word, equals + 1)), 1}});
    } else if (!word.known() || word.is("-g|-s")) {
      self.state.options.set(ShellOption::unmodelled);
    }
  }
  if (self.context.captures) self.state.blur_output(arena);
  return Outcome::either(&self.state);
}

Outcome walk_alias(Walker& walker, const syntax::Node& node, std::span<const Word> argv, const State& state,
                   Context context) {
  if (!state.options.has(ShellOption::expand_aliases) || node.words.empty()) return {};
  Arena& arena = walker.arena;
  const std::string_view key = arena.keep_text(alias_key(node.words.front().source));
  const Variable* alias = state.variables.find(key);
  if (alias == nullptr) return {};
  context.via = walker.via(context, key);
  // It is not expanded again within itself.
  State* start = arena.keep(state);
  TemporaryVariables temporary(arena);
  temporary.save(*start, key);
  start->variables.erase(arena, key);
  temporary.set(*start, kArgumentsOfAlias, {.value = argv.subspan(1), .array = true});
  const Word arguments = literal_word(arena, arena.join({"\"${", kArgumentsOfAlias, "[@]}\""}), node.span);

  Outcome outcome;
  const Alternative only{alias};
  for (const Alternative& each : alias->alternatives.empty() ? std::span(&only, 1) : alias->alternatives) {
    if (each.variable == nullptr || !each.variable->value) continue;
    const Word& text = each.variable->value->front();
    outcome.add(
        evaluate(walker, argv.size() > 1 ? join(arena, std::array{text, arguments}, " ") : text, start, context),
        walker.expansion);
  }
  return outcome.changed(walker.expansion, [&](State& each) { temporary.restore(each); });
}

}  // namespace argvet::flow

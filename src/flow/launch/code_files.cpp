#include "flow/launch/code_files.hpp"

#include <utility>

#include "flow/launch/script_budget.hpp"

namespace argvet::flow {
namespace {

/// Runs `work` on the scripts' budget. A file that is too much for it does not get the line refused.
template <class Work>
void within_file(Walker& walker, const Code& file, int launcher, const Work& work) {
  const ScriptBudget charged(walker);
  try {
    work();
  } catch (const Unreadable& error) {
    const std::string_view end = error.detail.ends_with('.') ? "" : ".";
    walker.trace.unread_scripts.push_back({walker.arena.join({file.path->text, ": ", error.detail, end}), launcher});
  }
}

/// Whether the invocation comes from this same file, as when a script starts itself again.
bool is_running(const Walker& walker, std::string_view text, int invocation) {
  for (; invocation >= 0; invocation = walker.trace.at(invocation).launcher) {
    const ScriptFile* script = walker.trace.at(invocation).script;
    if (script != nullptr && script->text == text) return true;
  }
  return false;
}

}  // namespace

void read_code(Walker& walker, const Code& code, Call& call, const State& state, const Context& context,
               const VariableLookup& variable) {
  const std::optional<std::string_view> stored =
      has_grammar(code.language) ? stored_text(walker, code, state, context) : std::nullopt;
  const std::size_t most = walker.budget.limits().text_bytes;
  if (code.path != nullptr && code.language != Language::shell && stored.value_or(code.text.text).size() > most) {
    call.unread.add(
        walker.arena.join({code.path->text, ": it is longer than the limit of ", std::to_string(most), " bytes."}));
  } else if (!stored) {
    describe_code(code, call, variable);
  } else if (!is_running(walker, *stored, call.index)) {
    const Word text = literal_word(walker.arena, *stored, {0, stored->size()});
    const Code& file = *walker.arena.keep(Code{code.language, code.form, text, code.path, true});
    within_file(walker, file, call.index, [&] { describe_code(file, call, variable); });
  }
  for (const std::string_view reason : call.unread.take()) walker.trace.unread_scripts.push_back({reason, call.index});
}

Outcome follow_launch_in_file(Walker& walker, Launch launch, int launcher, const State* state, Context context) {
  const Code& file = *std::exchange(launch.source, nullptr);
  const Span call = context.script != nullptr ? context.script->call : walker.trace.at(launcher).span;
  context.script = walker.arena.keep(ScriptFile{.name = file.path->text, .text = file.text.text, .call = call});
  within_file(walker, file, launcher, [&] { follow_launch(walker, launch, launcher, state, context); });
  return Outcome::either(state);
}

}  // namespace argvet::flow

#include <algorithm>

#include "flow/walk/walker.hpp"
#include "parse/shebang.hpp"
#include "paths/classes.hpp"
#include "paths/paths.hpp"
#include "programs/catalog.hpp"
#include "programs/code/inline_code.hpp"
#include "programs/describe.hpp"

// What is known of the text in a file that the line runs.
namespace argvet::flow {
namespace {

constexpr std::size_t kShebangBytes = 128;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

/// What the line itself wrote to the file, if it did. Follows `path` to the source of a copy.
std::optional<Word> written_text(Walker& walker, Path& path, Machine machine, bool& replaced) {
  List<Word> pieces(walker.arena);
  const std::vector<Effect>& effects = walker.trace.effects;
  walker.budget.spend(effects.size() / 4, {});
  for (auto effect = effects.rbegin(); effect != effects.rend() && !replaced; ++effect) {
    const bool writes = effect->access == Access::write;
    if ((!writes && effect->access != Access::edit) || effect->path.text != path.text || effect->machine != machine)
      continue;
    if (effect->content != nullptr) pieces.add(*effect->content);
    if (writes && effect->other != nullptr) {
      path = *effect->other;
    } else {
      replaced = writes;
    }
  }
  std::ranges::reverse(pieces);
  return pieces.empty() ? std::nullopt : std::optional(join(walker.arena, pieces.items(), ""));
}

/// The person's own set-up and installed programs are not what an agent gets wrong, and are slow to read.
bool is_installed(std::string_view path, const Environment& environment) {
  if (is_within(path, environment.cwd) && !is_within(environment.home, environment.cwd))
    return contains(path, "/node_modules/");
  if (is_below(path, environment.home)) return path.substr(environment.home.size()).starts_with("/.");
  return is_in_program_folder(path);
}

std::optional<std::string> text_on_disk(Walker& walker, const Path& path, Machine machine, std::size_t most_bytes) {
  if (walker.workspace == nullptr || machine != Machine::local || !path.fixed() ||
      is_installed(path.text, walker.request.environment)) {
    return std::nullopt;
  }
  walker.budget.spend(100, {});
  std::optional<std::string> text = walker.workspace->read_file(path.spelled, most_bytes);
  if (!text && most_bytes > kShebangBytes && walker.workspace->entry_at(path.spelled) == Workspace::Entry::file) {
    walker.trace.unread_scripts.push_back(
        {walker.arena.join({base_name(path.text), ": it cannot be opened."}), walker.last_index()});
  }
  if (!text) return text;
  walker.budget.spend_on_text(text->size(), {});
  // Its size is what tells that it was cut short.
  if (text->size() > walker.budget.limits().text_bytes) return text;
  if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  std::erase(*text, '\r');
  return text;
}

/// Where a file is opened.
struct Place {
  const Path* directory;
  Machine machine;
};

/// In `docker exec db psql < x.sql` or `ssh host "$(cat x.sh)"`, the file is not on the machine that runs its text.
Place place_of(const Walker& walker, const Unknown* contents, const State& state, const Context& context) {
  Place place{&state.directory->path, context.machine};
  if (contents == nullptr || contents->source != Unknown::Source::file) return place;
  if (contents->producer >= 0) {
    const Invocation& reader = walker.trace.at(contents->producer);
    return {&reader.directory, reader.machine};
  }
  for (int outer = context.launcher; outer >= 0; outer = walker.trace.at(outer).launcher) {
    const Invocation& launcher = walker.trace.at(outer);
    if (launcher.input != nullptr && launcher.input->leading_unknown() == contents)
      place = {&launcher.directory, launcher.machine};
  }
  return place;
}

Word contents_of(Walker& walker, const Word& name, bool looks_on_disk, std::size_t most_bytes, Place place) {
  Path path = resolve(walker.arena, name, *place.directory, walker.request.environment);
  bool replaced = false;
  const std::optional<Word> written = written_text(walker, path, place.machine, replaced);
  const std::optional<std::string> stored =
      replaced || !looks_on_disk ? std::nullopt : text_on_disk(walker, path, place.machine, most_bytes);
  if (stored) {
    const Word old = literal_word(walker.arena, walker.arena.keep_text(*stored), name.span);
    return written ? join(walker.arena, std::array{old, *written}, "") : old;
  }
  return written ? *written
                 : unknown_word(walker.arena, {.source = Unknown::Source::file, .word = &name}, name.text, name.span);
}

}  // namespace

Code with_known_text(Walker& walker, Code code, const State& state, const Context& context) {
  if (code.form == Code::Form::file && code.path->is("-|/dev/stdin|/dev/fd/0|/proc/self/fd/0")) {
    code = {code.language, Code::Form::input, context.input != nullptr ? *context.input : Word{}};
  }
  // `< file`, `cat file |` and `"$(cat file)"` all give a file's contents.
  const Unknown* whole = code.text.parts.size() == 1 ? code.text.leading_unknown() : nullptr;
  if (whole != nullptr && whole->source == Unknown::Source::file) code.path = whole->word;
  if (code.path == nullptr) return code;
  if (const Unknown* pipe = code.path->leading_unknown(Unknown::Source::pipe)) {
    return {code.language, code.form, pipe->word != nullptr ? *pipe->word : Word{}};
  }
  const bool looks_on_disk = code.language == Language::shell || code.language == Language::sql;
  code.text = contents_of(walker, *code.path, looks_on_disk, walker.budget.limits().text_bytes + 1,
                          place_of(walker, whole, state, context));
  return code;
}

std::optional<std::string_view> stored_text(Walker& walker, const Code& code, const State& state,
                                            const Context& context) {
  if (code.path == nullptr || code.text.leading_unknown(Unknown::Source::file) == nullptr) return std::nullopt;
  const Word text = contents_of(walker, *code.path, true, walker.budget.limits().text_bytes + 1,
                                {&state.directory->path, context.machine});
  return text.known() ? std::optional(text.text) : std::nullopt;
}

std::optional<Launch> as_script(Walker& walker, Call& call, const State& state, const Context& context) {
  const std::span<const Word> argv = call.argv;
  const Word start = contents_of(walker, argv.front(), true, kShebangBytes, {&state.directory->path, context.machine});
  const Unknown* unknown = start.leading_unknown();
  if (unknown != nullptr ? unknown->source == Unknown::Source::file : contains(start.text, '\0')) return std::nullopt;
  if (start.text.starts_with("#!") && !is_one_of(interpreter_of(start.text), kShells)) {
    const Program* interpreter = find_program(interpreter_of(start.text));
    if (const std::optional<Language> language = language_of(interpreter))
      call.code.add(code_from_file(*language, argv.front()));
    return std::nullopt;
  }
  return Launch{.label = argv.front().text, .argv = argv, .script = code_from_file(Language::shell, argv.front())};
}

}  // namespace argvet::flow

#include <algorithm>

#include "git/repository.hpp"
#include "paths/paths.hpp"
#include "programs/queries/find_command.hpp"
#include "proof/line.hpp"

// What a word names.
namespace argvet::proof {
namespace {

/// Whether the shell hands each match of a glob straight to the program.
bool has_only_direct_words(const Line& line, const Invocation& invocation) {
  const std::string_view source = line.claim.command.substr(invocation.span.start, invocation.span.size());
  return invocation.launcher < 0 && source.find_first_of("$`") == npos;
}

/// Whether it hands on whole lines and nothing else, as the trace takes such a filter to do.
bool keeps_lines_whole(const Invocation& filter) {
  const std::string_view allowed = filter.runs("grep")        ? "-v|-i|-E|-F|-e|-w"
                                   : filter.runs("sort")      ? "-r|-u|-V|-n"
                                   : filter.runs("head|tail") ? "-n|--lines"
                                                              : "";
  return !filter.runs("rg") && std::ranges::all_of(filter.args.options, [&](const Option& option) {
    return is_one_of(option.name, allowed) || (filter.runs("head|tail") && is_digits(option.name.substr(1)));
  });
}

const Invocation& lister_of(const Line& line, const Invocation& user, const Unknown& list) {
  require(list.producer >= 0 && !line.syntax.rewrites_values, {"it uses a path that is not known in advance"});
  const Invocation& lister = line.trace.at(list.producer);
  require(lister.directory.text == user.directory.text, {"it uses a list of files from another folder"});
  return lister;
}

bool has_action(const FindTerm& term) {
  return term.kind >= FindTerm::Kind::listing || std::ranges::any_of(term.terms, has_action);
}

/// Whether `-type f` comes before all actions, so that no link reaches one.
bool takes_only_files(const FindTerm& term) {
  if (term.name == "-type") return term.value_is("f");
  if (term.kind == FindTerm::Kind::negation || (term.kind != FindTerm::Kind::all_of && term.terms.size() != 1))
    return false;
  for (const FindTerm& each : term.terms) {
    if (takes_only_files(each)) return true;
    if (has_action(each)) break;
  }
  return false;
}

void check_found(Line& line, const Invocation& user, const Unknown& found, Use use, bool is_searched) {
  const Invocation& find = lister_of(line, user, found);
  require(found.find != nullptr, {"it uses a path that is not known in advance"});
  for (const Invocation* other : line.trace.invocations) {
    const Unknown* input = other->input != nullptr ? other->input->leading_unknown() : nullptr;
    const bool filters = other->has(Trait::selects_lines) || other->has(Trait::reorders_lines);
    require(input == nullptr || input->find != found.find || !filters || keeps_lines_whole(*other),
            {"it rewrites a list of files"});
  }
  const bool is_launched = user.launcher >= 0 && &line.trace.at(user.launcher) == &find;
  Walk walk{.follows_links = !takes_only_files(found.find->expression), .needs_plain_names = !is_launched};
  // The trace's names hold neither for a negated group nor in another letter case, and it joins them with `|`.
  bool names_hold = !is_searched;
  for (std::size_t at = 1; at < find.argv.size(); ++at) {
    if (find.argv[at].is("-iname") || contains(find.argv[at].text, '|') ||
        (find.argv[at - 1].is("!|-not") && find.argv[at].is("(")))
      names_hold = false;
  }
  for (const std::string_view name : Split(names_hold ? found.name : "", '|')) walk.only_names.emplace_back(name);
  if (!is_searched) walk.enters_links = false;
  for (const std::string& root : paths_of(line, user, *found.word, find.directory)) {
    require(is_launched || is_plain_name(root), {"a file's name may be split"});
    line.files.check_below(root, use, walk);
  }
}

void check_tracked(Line& line, const Invocation& user, const Unknown& output, Use use) {
  const Invocation& git = lister_of(line, user, output);
  const auto is_plain = [](const Option& option) { return is_one_of(option.name, "-z|-c|--cached|-m|--modified"); };
  require(git.runs("git") && git.args.operand_is(0, "ls-files") && git.args.globals.empty() &&
              std::ranges::all_of(git.args.options, is_plain) && std::ranges::all_of(git.argv, &Word::known),
          {"it uses a path that is not known in advance"});
  if (line.claim.workspace == nullptr) return;
  const std::string directory = line.files.real_path_inside(git.directory.text);
  const auto repository = repository_at(line, directory);
  git::Pathspecs pathspecs;
  for (const Word& word : git.args.operands_from(1)) pathspecs.emplace_back(word.text);
  if (pathspecs.empty()) pathspecs.emplace_back(".");
  const git::Index index = repository->index(pathspecs);
  for (const git::Index::Entry& entry : index.entries) {
    require(is_plain_name(entry.path), {"a file's name may be split"});
    line.files.check_below(join(repository->top(), entry.path), use, {.follows_links = true});
  }
}

}  // namespace

std::vector<std::string> paths_of(Line& line, const Invocation& invocation, const Word& word, const Path& directory) {
  require(!word.has(Part::Kind::unknown), {"it uses a path that is not known in advance"});
  const Path path = resolve(line.arena, word, directory, line.claim.environment);
  if (path.fixed()) return {std::string(path.spelled)};
  const bool is_direct = has_only_direct_words(line, invocation);
  require(is_direct || !line.syntax.rewrites_values, {"it uses a path that is not known in advance"});
  const std::string folder = path.fixed_prefix();
  std::vector<std::string> matches = line.files.matches_of(path.spelled);
  for (const std::string& match : line.claim.workspace != nullptr ? matches : std::vector<std::string>()) {
    const std::string whole = normal_path("/", match);
    const std::string_view rest = is_within(whole, folder) ? relative_to(folder, whole) : std::string_view(whole);
    require(is_direct ? !rest.starts_with('-') : is_plain_name(rest), {"a file's name may be split, or be an option"});
  }
  line.files.real_path_inside(folder);
  return matches;
}

bool check_operand(Line& line, const Invocation& invocation, const Word& word, Use use, const Walk* walk) {
  if (word.is("-|/dev/null")) return true;
  if (const Unknown* unknown = word.parts.size() == 1 ? word.leading_unknown() : nullptr) {
    if (unknown->source == Unknown::Source::found) {
      check_found(line, invocation, *unknown, use, walk != nullptr);
    } else if (unknown->source == Unknown::Source::output) {
      check_tracked(line, invocation, *unknown, use);
    } else {
      require(unknown->source == Unknown::Source::pipe, {"it uses a path that is not known in advance"});
    }
    return unknown->source == Unknown::Source::pipe;
  }
  bool exists = false;
  for (const std::string& path : paths_of(line, invocation, word, invocation.directory)) {
    walk != nullptr ? line.files.check_below(path, use, *walk) : line.files.check(path, use);
    exists = exists || line.files.exists(path);
  }
  return exists;
}

}  // namespace argvet::proof

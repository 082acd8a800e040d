#include "evidence/git/branches.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

std::string_view short_name(std::string_view ref) {
  for (const std::string_view prefix : {"refs/heads/", "heads/"}) {
    if (ref.starts_with(prefix)) return ref.substr(prefix.size());
  }
  return ref;
}

/// Where the command works, after each `-C`.
Path directory_of(Inspector& inspector, const Invocation& git) {
  return git.directory_after("-C", inspector.arena, inspector.request.environment);
}

bool may_share_working_tree(Inspector& inspector, const Invocation& left, const Invocation& right) {
  if (left.machine != right.machine) return false;
  const Path first = directory_of(inspector, left);
  const Path second = directory_of(inspector, right);
  if (!first.fixed() || !second.fixed() || first.text == second.text) return true;
  if (inspector.workspace == nullptr) return overlap(first.text, second.text);
  return inspector.workspace->working_tree_of(first.text) == inspector.workspace->working_tree_of(second.text);
}

/// The branch that the command leaves checked out: empty if that is not known, and nothing if it stays as it was.
std::optional<std::string_view> switched_to(const Invocation& command) {
  const Arguments& args = command.args;
  const auto name_in = [](const Word& word) { return word.known() && word.text != "-" ? word.text : ""; };
  if (command.runs("gh") && args.operand_is(1, "checkout")) return "";
  if (!command.runs("git")) return std::nullopt;
  if (args.operand_is(0, "rebase") && args.operands.size() == 3) return name_in(args.operands[2]);
  if (args.operand_is(0, "branch") && args.has("-m|-M|--move") && args.operands.size() == 2)
    return name_in(args.operands[1]);
  if (!args.operand_is(0, "checkout|switch")) return std::nullopt;
  if (const Option* creates = args.find("-b|-B|-c|-C|--create|--force-create|--orphan")) {
    if (creates->value != nullptr) return name_in(*creates->value);
    return args.operands.size() > 1 ? name_in(args.operands[1]) : "";
  }
  if (args.has("-d|--detach")) return "";
  const bool names_paths = args.operands.size() > args.before_dashes.value_or(2) || args.operand_is(1, ".");
  if (names_paths || args.operands.size() < 2) return std::nullopt;
  const std::string_view name = name_in(args.operands[1]);
  return args.has("-t|--track") ? name.substr(name.find('/') + 1) : name;
}

/// As `$(git branch --show-current)` is.
bool is_current_branch(const Trace& trace, const Word& word) {
  const Unknown* unknown = word.leading_unknown();
  if (unknown == nullptr || word.parts.size() != 1 || unknown->producer < 0) return false;
  const Invocation& producer = trace.at(unknown->producer);
  const Arguments& args = producer.args;
  return producer.runs("git") &&
         (args.has("--show-current") || (args.operand_is(0, "rev-parse|symbolic-ref") && args.operand_is(1, "HEAD|@")));
}

/// Empty for a deletion.
std::string source_of(const Word& refspec) {
  const std::string_view text = refspec.text.substr(refspec.text.starts_with('+') ? 1 : 0);
  const std::string_view source = text.substr(0, text.rfind(':'));
  if (refspec.has(Part::Kind::unknown) && !source.empty() && !refspec.known_prefix().starts_with(concat({source, ":"})))
    return "HEAD";
  if (text == ":" || contains(source, '*'))
    return source.starts_with("refs/tags/") ? Commits::kTags : Commits::kBranches;
  return source.starts_with('-') || source.starts_with('^') ? "" : source == "@" ? "HEAD" : std::string(source);
}

}  // namespace

bool PushTarget::includes(std::string_view branch) const {
  return std::ranges::any_of(branches, [&](const std::string& pattern) { return glob_matches(pattern, branch); });
}

std::optional<std::string> Branches::current() {
  inspector_.budget.spend(cost::search(static_cast<std::size_t>(index_)), git_.span);
  for (int index = index_ - 1; index >= 0; --index) {
    const Invocation& earlier = inspector_.trace.at(index);
    const std::optional<std::string_view> name = earlier.dormant ? std::nullopt : switched_to(earlier);
    if (!name) continue;
    inspector_.budget.spend(cost::kFileRead, git_.span);
    if (!may_share_working_tree(inspector_, earlier, git_) || Branches(inspector_, index).restores(*name)) continue;
    return name->empty() ? std::nullopt : std::optional(std::string(*name));
  }
  const std::string ref = full_name_of("HEAD");
  return ref.starts_with("refs/heads/") ? std::optional(std::string(short_name(ref))) : std::nullopt;
}

std::optional<std::string> Branches::default_of(std::string_view remote) {
  const std::string prefix = concat({"refs/remotes/", remote, "/"});
  const std::string ref = full_name_of(prefix + "HEAD");
  return ref.starts_with(prefix) ? std::optional(ref.substr(prefix.size())) : std::nullopt;
}

PushTarget Branches::push_target() {
  PushTarget target{remote_of_push()};
  const std::span<const Word> refspecs = git_.args.operands_from(2);
  if (git_.args.has("--all|--branches|--mirror")) {
    target.branches = {"*"};
  } else if (refspecs.empty() && !git_.args.has("--tags")) {
    target.branches = implied_destinations(target.remote);
  }
  for (const std::string& branch : target.branches)
    target.updates.push_back({contains(branch, '*') ? Commits::kBranches : "HEAD", branch});
  if (git_.args.has("--tags|--mirror")) target.updates.push_back({Commits::kTags});
  if (refspecs.empty() && target.updates.empty()) target.updates.push_back({"HEAD"});
  for (const Word& refspec : refspecs) {
    target.branches.push_back(destination_of(refspec, target.remote));
    std::string source = source_of(refspec);
    if (!source.empty() && !git_.args.has("-d|--delete"))
      target.updates.push_back({std::move(source), target.branches.back()});
  }
  std::erase(target.branches, "");
  return target;
}

bool Branches::pushes_as_mirror() { return is_mirror(remote_of_push()); }

bool Branches::is_mirror(std::string_view remote) {
  return is_one_of(lower_case(setting(concat({"remote.", remote, ".mirror"}))), "true|yes|on|1");
}

std::vector<std::string> Branches::trunks_of(std::string_view remote) {
  if (std::optional<std::string> known = default_of(remote)) return {*std::move(known)};
  return {"main", "master"};
}

bool Branches::is_only_a_file(std::string_view name) {
  const Path directory = directory_of(inspector_, git_);
  if (inspector_.workspace == nullptr || git_.machine != Machine::local || !directory.fixed() || name.empty() ||
      inspector_.workspace->entry_at(normal_path(directory.text, name)) == Workspace::Entry::missing) {
    return false;
  }
  return repository() == nullptr ||
         ask_git(inspector_, [&] { return repository()->git().resolve(name); }).value_or("").empty();
}

bool Branches::restores(std::string_view name) {
  return git_.args.operand_is(0, "checkout") && git_.args.options.empty() && is_only_a_file(name);
}

const WorkingTree* Branches::repository() {
  if (!look_ && inspector_.workspace != nullptr) {
    repository_ =
        WorkingTree::of_command(look_.emplace(inspector_, index_), git_, WorkingTree::Overrides::read_by_caller);
  }
  return repository_ ? &*repository_ : nullptr;
}

std::string Branches::full_name_of(std::string_view name) {
  if (repository() == nullptr) return "";
  return ask_git(inspector_, [&] { return repository()->git().full_name_of(name); }).value_or("");
}

std::vector<std::string> Branches::settings(std::string_view key) {
  inspector_.budget.spend(cost::kFileRead + git_.args.globals.size(), git_.span);
  std::vector<std::string> values;
  if (repository() != nullptr)
    values = ask_git(inspector_, [&] { return repository()->git().settings(key); }).value_or(values);
  for (const Option& global : git_.args.globals) {
    if (global.name != "-c" || global.value == nullptr) continue;
    const std::string_view text = global.value->text;
    const std::size_t equals = text.find('=');
    if (equals != npos && equal_ignoring_case(text.substr(0, equals), key))
      values.emplace_back(text.substr(equals + 1));
  }
  return values;
}

std::string Branches::setting(std::string_view key) {
  const std::vector<std::string> values = settings(key);
  return values.empty() ? "" : values.back();
}

std::string Branches::remote_of_push() {
  if (git_.args.operands.size() > 1) return std::string(git_.args.operands[1].text);
  if (const Word* named = git_.args.value("--repo")) return std::string(named->text);
  const std::string section = concat({"branch.", current().value_or("")});
  for (const std::string& key : {section + ".pushRemote", std::string("remote.pushDefault"), section + ".remote"}) {
    if (std::string remote = setting(key); !remote.empty()) return remote;
  }
  return "origin";
}

bool Branches::pushes_to_upstream() { return is_one_of(setting("push.default"), "upstream|tracking"); }

/// The branch's own name, if it has no upstream.
std::string Branches::upstream_of(std::string_view branch) {
  const std::string merged = setting(concat({"branch.", branch, ".merge"}));
  return std::string(merged.empty() ? branch : short_name(merged));
}

/// By the refspec's text alone. Empty if it is not known.
std::string Branches::destination_of(std::string_view refspec) {
  if (refspec.starts_with('+')) refspec.remove_prefix(1);
  if (refspec == ":") return "*";
  const std::string_view destination = refspec.substr(refspec.rfind(':') + 1);
  if (is_one_of(destination, "HEAD|@")) return current().value_or("");
  return std::string(destination == "refs/*" ? "*" : short_name(destination));
}

/// A plain branch name goes where the configuration sends that branch.
std::string Branches::destination_of(const Word& refspec, std::string_view remote) {
  const std::string text =
      is_current_branch(inspector_.trace, refspec) ? current().value_or("") : std::string(refspec.text);
  if (text.empty() || text.find_first_of(":+") != npos || is_one_of(text, "HEAD|@")) return destination_of(text);
  const std::string_view branch = short_name(text);
  for (const std::string& mapping : settings(concat({"remote.", remote, ".push"}))) {
    const std::string_view source = std::string_view(mapping).substr(0, mapping.find(':'));
    if (short_name(source.substr(source.starts_with('+') ? 1 : 0)) == branch) return destination_of(mapping);
  }
  return pushes_to_upstream() ? upstream_of(branch) : std::string(branch);
}

/// For a push that names no refspec.
std::vector<std::string> Branches::implied_destinations(std::string_view remote) {
  std::vector<std::string> destinations;
  for (const std::string& refspec : settings(concat({"remote.", remote, ".push"})))
    destinations.push_back(destination_of(refspec));
  if (!destinations.empty()) return destinations;
  const std::string mode = setting("push.default");
  if (mode == "matching" || is_mirror(remote)) return {"*"};
  const std::optional<std::string> branch = current();
  if (!branch || mode == "nothing") return {};
  return {pushes_to_upstream() ? upstream_of(*branch) : *branch};
}

}  // namespace argvet::evidence

#include "evidence/files/listings.hpp"

#include <algorithm>

#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

/// The operands that say where it lists; none stands for its directory. Nothing for a program that lists no paths.
/// `folder` is what is put before each line, as in `notes/$f`.
std::optional<std::span<const Word>> listed_operands(const Invocation& invocation, std::string_view folder) {
  const Arguments& args = invocation.args;
  if (!folder.empty()) {
    const bool lists_it = invocation.runs("ls") && !args.has("-d") && args.operands.size() == 1 &&
                          args.operands[0].known() &&
                          normal_path("/", args.operands[0].text) == normal_path("/", folder);
    if (lists_it) return args.operands;
  } else if (invocation.runs("ls")) {
    // A folder's entries are printed without the folder.
    const auto is_pattern = [](const Word& word) { return word.has(Part::Kind::pattern); };
    if (args.has("-d") || std::ranges::all_of(args.operands, is_pattern)) return args.operands;
  } else if (invocation.runs("git")) {
    if (args.operand_is(0, "status|ls-files") && !args.has("-d|--deleted")) return args.operands_from(1);
    if (args.operand_is(0, "diff")) return args.operands_from(args.before_dashes.value_or(args.operands.size()));
  } else if (invocation.runs("rg") || (invocation.runs("grep") && args.has("-r|-R|--recursive"))) {
    if (args.has("-l|-L|--files-with-matches|--files-without-match|--files"))
      return args.operands_from(args.has("-e|--regexp|-f|--file|--files") ? 0 : 1);
  }
  return std::nullopt;
}

bool picks_by_name(const Word& operand) { return contains(operand.text, '*') && base_name(operand.text) != "*"; }

void limit_to_states(Listing& listing) {
  const Arguments& args = listing.lister->args;
  if (!listing.lister->runs("git")) return;
  const bool lists_others = args.operand_is(0, "ls-files") && args.has("-o|--others");
  const bool only_ignored = args.operand_is(0, "ls-files") && args.has("-i|--ignored");
  listing.has_tracked = !lists_others || args.has("-c|--cached|-m|--modified");
  listing.has_untracked =
      args.operand_is(0, "status") || (lists_others && !(only_ignored && args.has("--exclude-standard")));
  listing.has_ignored = args.has("-i|--ignored") || (lists_others && !args.has("--exclude-standard"));
}

}  // namespace

std::optional<Listing> listing_in(Inspector& inspector, const Word& word) {
  const std::string_view folder = word.known_prefix();
  const bool is_one_line = !word.parts.empty() && word.parts.back().unknown != nullptr &&
                           folder.size() + word.parts.back().text.size() == word.text.size();
  if (!is_one_line || !(folder.empty() || folder.ends_with('/'))) return std::nullopt;
  bool narrowed = false;
  bool rewritten = false;
  for (const Invocation* producer : inspector.trace.producers_of(word)) {
    inspector.budget.spend(4 + producer->argv.size(), word.span);
    if (const auto operands = listed_operands(*producer, folder)) {
      Listing listing{producer,
                      {},
                      narrowed || producer->has(Trait::selects_lines),
                      !narrowed && (operands->empty() || !std::ranges::all_of(*operands, picks_by_name))};
      limit_to_states(listing);
      if (rewritten || !producer->args.globals.empty()) return listing;
      for (const Word& operand : *operands)
        listing.places.push_back(resolve(inspector.arena, operand, producer->directory, inspector.request.environment));
      if (operands->empty()) listing.places.push_back(producer->directory);
      return listing;
    }
    if (producer->has(Trait::selects_lines)) {
      // In a status, what is picked is the state.
      const auto names_state = [](const Word& pattern) { return contains(pattern.text, "??"); };
      narrowed = narrowed || !(producer->args.has("-v|--invert-match") ||
                               std::ranges::any_of(producer->args.operands, names_state));
    } else if (producer->has(Trait::rewrites_lines)) {
      rewritten = true;
    } else if (!producer->has(Trait::reorders_lines)) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace argvet::evidence

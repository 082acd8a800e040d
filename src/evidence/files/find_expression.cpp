#include "evidence/files/find_expression.hpp"

#include <algorithm>

#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

/// One pass over the expression for one candidate.
struct FindEvaluation {
  const FindCandidate& candidate;
  Answer acts = Answer::no;
  Answer prunes = Answer::no;

  /// `reached` says whether find gets as far as `term`.
  Answer value_of(const FindTerm& term, Answer reached) {
    using Kind = FindTerm::Kind;
    Answer result = answer_of(term.kind != Kind::any_of);
    switch (term.kind) {
      case Kind::all_of:
        for (const FindTerm& each : term.terms) result = std::min(result, value_of(each, std::min(reached, result)));
        break;
      case Kind::any_of:
        for (const FindTerm& each : term.terms)
          result = std::max(result, value_of(each, std::min(reached, opposite(result))));
        break;
      case Kind::sequence:
        for (const FindTerm& each : term.terms) result = value_of(each, reached);
        break;
      case Kind::negation: return opposite(value_of(term.terms.front(), reached));
      case Kind::test: return test(term);
      case Kind::setting: break;
      case Kind::prune: prunes = std::max(prunes, reached); break;
      case Kind::launch: result = Answer::maybe; [[fallthrough]];
      case Kind::listing:
      case Kind::report:
      case Kind::removal: acts = std::max(acts, reached); break;
    }
    return result;
  }

  Answer test(const FindTerm& term) const {
    using Entry = Workspace::Entry;
    if (term.name == "-false") return Answer::no;
    if (term.operands.empty() || term.operands.front().has(Part::Kind::unknown)) return Answer::maybe;
    const std::string_view value = term.operands.front().text;
    const std::string_view subject = is_one_of(term.name, "-name|-iname") ? base_name(candidate.path) : candidate.path;
    if (is_one_of(term.name, "-name|-path|-wholename")) return answer_of(glob_matches(value, subject));
    if (is_one_of(term.name, "-iname|-ipath|-iwholename"))
      return answer_of(glob_matches(lower_case(value), lower_case(subject)));
    if (term.name != "-type" || candidate.entry == Entry::other) return Answer::maybe;
    return answer_of(contains(value, candidate.entry == Entry::file        ? 'f'
                                     : candidate.entry == Entry::directory ? 'd'
                                                                           : 'l'));
  }
};

}  // namespace

FindChoice choice_of(const FindCommand& command, const FindCandidate& candidate) {
  const bool descends = candidate.depth < command.max_depth;
  if (candidate.depth < command.min_depth) return {false, descends};
  if (!command.understood) return {true, descends};
  FindEvaluation evaluation{candidate};
  evaluation.value_of(command.expression, Answer::yes);
  return {evaluation.acts != Answer::no, descends && (evaluation.prunes != Answer::yes || command.depth_first)};
}

}  // namespace argvet::evidence

#include "evidence/line/failures.hpp"

#include "evidence/line/earlier.hpp"

namespace argvet::evidence {
namespace {

Answer will_happen(Inspector& inspector, const AssumedFailure& failure) {
  if (inspector.workspace == nullptr || failure.kind != AssumedFailure::Kind::cd_failed || !failure.target.fixed() ||
      failure.invocation < 0 || inspector.trace.at(failure.invocation).machine != Machine::local ||
      !inspector.may_spend(8)) {
    return Answer::maybe;
  }
  // The last dot makes sure that the folder may be entered.
  const Workspace::Entry entry = inspector.workspace->entry_at(concat({failure.target.text, "/."}));
  const std::string folder = inspector.workspace->real_path(failure.target.text);
  const Earlier earlier(inspector, failure.invocation);
  if (entry == Workspace::Entry::directory) return earlier.may_remove(folder) ? Answer::maybe : Answer::no;
  const bool may_appear = earlier.unlisted().changes_files || earlier.unlisted().removes_files ||
                          earlier.makes(folder) || earlier.may_write(folder);
  return may_appear ? Answer::maybe : Answer::yes;
}

}  // namespace

bool is_ruled_out(Inspector& inspector, const Invocation& invocation) {
  for (const AssumedFailure* failure = invocation.assumed_failure; failure != nullptr; failure = failure->earlier) {
    if (will_happen(inspector, *failure) == Answer::no) return true;
  }
  return false;
}

bool is_foreseen(Inspector& inspector, const Invocation& invocation) {
  for (const AssumedFailure* failure = invocation.assumed_failure; failure != nullptr; failure = failure->earlier) {
    if (will_happen(inspector, *failure) != Answer::yes) return false;
  }
  return true;
}

}  // namespace argvet::evidence

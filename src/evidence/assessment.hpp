#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "evidence/saved_work.hpp"

namespace argvet::evidence {

/// Something that a command would destroy, and of which git has no other copy.
struct Loss {
  enum class Kind : std::uint8_t { repository, git_file, changes, untracked, ignored, commits, stash };

  Kind kind = Kind::untracked;
  /// The file or folder. For commits and stashes, the top of their working tree.
  std::string path;
  /// The command names this very file or branch, and does not just sweep it along.
  bool named = false;
  bool outside_project = false;
  SavedWork::Status status;
  /// For commits and stashes: "2 commits that only topic holds".
  std::string label;
};

/// Why more may be at stake than a look has found. In order of gravity.
enum class Doubt : std::uint8_t {
  none,
  /// A program that argvet cannot follow runs first.
  earlier_program,
  /// The line itself first puts something there.
  earlier_write,
  /// The line does not fix what is hit.
  unclear,
  /// git failed, or there was too much to look at.
  look_failed,
};

/// What a command would lose.
struct Assessment {
  /// Takes in what another part of the same command loses.
  void add(Assessment other);
  void raise(Doubt other) { doubt = other > doubt ? other : doubt; }

  std::vector<Loss> losses;
  /// A sentence on what it destroys that git can bring back.
  std::string held_by_git;
  Doubt doubt = Doubt::none;
  /// It takes whatever is in a folder or matches a pattern.
  bool sweeps = true;
  /// It hits only some of `losses`, by a test that a look cannot decide.
  bool overstated = false;
  /// A command that succeeds now and, run first on the same line, leaves nothing at stake. Empty if none is known.
  std::string rescue;
};

inline Assessment in_doubt(Doubt doubt = Doubt::unclear) { return {.doubt = doubt}; }

/// For an invocation with several effects.
struct Assessments {
  Assessment whole;
  std::vector<Assessment> each;
};

}  // namespace argvet::evidence

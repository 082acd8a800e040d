#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/git/outgoing.hpp"

// What a push would do that cannot be taken back. Each question throws git::GitError.
namespace argvet::evidence {

struct PushedSecrets {
  struct File {
    /// Absolute.
    std::string path;
    /// Of its first secret: "a GitHub token".
    std::string_view kind;
    /// It is in a commit that exists already.
    bool is_committed = false;
  };

  std::vector<File> files;
  /// The kind of a secret in a commit's message, if there is one.
  std::string_view in_message;
  /// If not, there was more than a look reads.
  bool is_complete = true;
};

/// The private keys and tokens that the remote does not have yet.
PushedSecrets secrets_pushed(const Look& look, const Outgoing& push);

struct MassDeletion {
  /// Absolute, and without the files that are renamed.
  std::vector<std::string> paths;
  bool is_most_of_tree = false;
};

/// Nothing unless it deletes most of the tree, or a hundred files.
std::optional<MassDeletion> mass_deletion_pushed(const Look& look, const Outgoing& push);

struct DroppedCommits {
  /// "origin/topic".
  std::string branch;
  std::size_t count = 0;
  /// Of the latest.
  std::string author;
};

/// Other people's commits that a forced push takes off the remote, as of the last fetch. A rebased one stays.
std::optional<DroppedCommits> commits_dropped(const Outgoing& push);

}  // namespace argvet::evidence

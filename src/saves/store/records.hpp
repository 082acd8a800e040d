#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "evidence/saved_work.hpp"
#include "saves/store/disk.hpp"

// What the store keeps. The order of each enumeration, and of each `fields`, is part of its format.
namespace argvet::saves {

/// Counted from 1.
using Id = std::int64_t;

/// Without a conversation it is the person, an editor or a server.
struct Author {
  std::string conversation;
  std::string subagent;

  /// A subagent's work is its own and its parent's.
  bool owns(const Author& other) const {
    return !conversation.empty() && other.conversation == conversation &&
           (subagent.empty() || other.subagent == subagent);
  }
  bool operator==(const Author&) const = default;
  static auto fields(auto& self) { return std::tie(self.conversation, self.subagent); }
};

/// What a path, or something of git's, held at one moment.
struct State {
  enum class Type : std::uint8_t {
    absent,
    file,
    /// `text` is its target.
    link,
    folder,
    /// As the commit `object` has it.
    committed,
    /// An SQLite file together with its side files.
    database,
    /// A database server's folder. Its copy is a list of `Member`.
    data_folder,
    /// The same for git's own folder, without the objects.
    git_folder,
    /// A folder that was not entered, or a file that is passed over. `text` says why.
    skipped,
    /// The top of another working tree.
    nested,
    /// `object` is a staged blob, or empty for a staged removal; or the commit of a ref, a stash or HEAD. `text` is
    /// HEAD's branch or a stash's message, and `size` a stash's place from the oldest.
    object,
  };
  /// What its name suggests. That decides how loudly to speak, and what to copy first.
  enum class Worth : std::uint8_t { work, maybe_generated, generated, cache, other_tools };

  Type type = Type::absent;
  std::uint32_t mode = 0;
  std::int64_t size = 0;
  /// The digest of its copy. If there is none, `text` says why.
  std::string content;
  std::string object;
  std::string text;
  /// See `stamp_of` and `identity_of`.
  std::uint64_t stamp = 0;
  std::uint64_t identity = 0;
  bool is_settled = false;
  Worth worth = Worth::work;
  /// git passes it through a filter. Then `object` is a commit that holds its filtered form, if there is one.
  bool is_filtered = false;
  /// A call that named it has written it.
  bool is_deliberate = false;
  /// git has yet to be asked whether it holds the same.
  bool is_unlisted = false;
  /// Of its changes since git last had it.
  std::vector<Author> authors;

  bool is_absent() const { return type == Type::absent; }
  bool is_database() const { return type == Type::database || type == Type::data_folder; }
  bool is_archive() const { return type == Type::data_folder || type == Type::git_folder; }
  /// A folder for which no copy stands as a whole.
  bool is_folder() const { return S_ISDIR(mode) && !is_archive(); }
  /// Two copies of an unchanged folder can differ in what they note about its files.
  bool is_same_archive(const State& other) const { return is_archive() && type == other.type && stamp == other.stamp; }
  bool needs_copy() const { return type == Type::file || type == Type::database || is_archive(); }
  bool is_unsaved() const { return type == Type::skipped || (needs_copy() && content.empty()); }
  bool is_generated() const { return worth != Worth::work; }
  bool operator==(const State&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.type, self.mode, self.size, self.content, self.object, self.text, self.stamp, self.identity,
                    self.is_settled, self.worth, self.is_filtered, self.is_deliberate, self.is_unlisted, self.authors);
  }
};

/// One file or folder of a folder that is copied as a whole.
struct Member {
  std::string name;
  State state;

  static auto fields(auto& self) { return std::tie(self.name, self.state); }
};

/// A folder with a history.
struct Tree {
  enum class Kind : std::uint8_t {
    /// A git working tree, or a project folder without git.
    working,
    /// git's own folder. The file with the empty name stands for the whole of it.
    repository,
    /// The files in no other tree that a call has named. Its top is `/`.
    elsewhere,
    /// A folder that is no project, in which a call ran. It has no files.
    place,
  };

  Id id = 0;
  Kind kind = Kind::working;
  /// It is no absolute path while another project has taken the place.
  std::string top;
  /// What a working tree is recognised by: its folder, the start of its reflog, and commits that a clone would have.
  std::uint64_t identity = 0;
  std::uint64_t birthmark = 0;
  std::vector<std::string> landmarks;
  /// The digest of its file of stamps, and the stamp of its git folders, at the last look.
  std::uint64_t stamps = 0;
  std::uint64_t git_stamp = 0;
  /// Each file that git has no copy of has an entry.
  bool is_listed = false;
  bool has_filters = false;
  /// When git last failed here, and how.
  Time git_failed = 0;
  std::string git_failure;
  /// For a repository: a working tree of it, and up to when its objects are kept.
  Id worktree = 0;
  Time objects_kept = 0;
  /// For a linked worktree's own folder: its commit, if it is on no branch.
  std::string detached_head;
  /// To within a day.
  Time seen = 0;

  bool operator==(const Tree&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.id, self.kind, self.top, self.identity, self.birthmark, self.landmarks, self.stamps,
                    self.git_stamp, self.is_listed, self.has_filters, self.git_failed, self.git_failure, self.worktree,
                    self.objects_kept, self.detached_head, self.seen);
  }
};

/// Names one thing in a tree.
struct Key {
  enum class Kind : std::uint8_t { file, staged, head, ref, stash };

  Id tree = 0;
  Kind kind = Kind::file;
  /// A path from the top, a ref's full name, or a stash's commit.
  std::string name;

  bool is_file() const { return kind == Kind::file; }
  bool operator==(const Key&) const = default;
  bool operator<(const Key& other) const { return fields(*this) < fields(other); }
  template <class Self>
  static auto fields(Self& self) -> decltype(std::tie(self.tree, self.kind, self.name)) {
    return std::tie(self.tree, self.kind, self.name);
  }
};

/// What the last look saw, but for what is as HEAD has it.
using Entries = std::map<Key, State>;

/// What a change cost, from least to most.
enum class Harm : std::uint8_t {
  /// It was made, renamed, committed or stashed.
  none,
  edit,
  /// It is gone, but git has it or a build makes it.
  replaceable,
  /// The kinds of loss: of what may be generated; of what the agent made and then cleared away; and of other work.
  slight,
  tidying,
  loss,
};

struct Change {
  Id id = 0;
  Id step = 0;
  Key key;
  State before;
  State after;
  Harm harm = Harm::none;
  /// Calls of several conversations were open.
  bool is_shared = false;
  /// For HEAD: the files that changed with it have no changes of their own.
  bool covers_files = false;
  /// The file is new here but older than the turn, so this may be its only copy.
  bool is_moved_in = false;
  /// The step that took it back.
  Id undone_by = 0;

  bool is_open_loss() const { return harm >= Harm::slight && undone_by == 0; }
  static auto fields(auto& self) {
    return std::tie(self.id, self.step, self.key, self.before, self.after, self.harm, self.is_shared, self.covers_files,
                    self.is_moved_in, self.undone_by);
  }
};

/// A file or folder that a call names, with the links before its last name resolved.
struct Target {
  std::string path;
  Footprint::Action action = Footprint::Action::mention;

  static auto fields(auto& self) { return std::tie(self.path, self.action); }
};

/// The cause of some changes. Users know it as a save: the state of things before it.
struct Step {
  enum class Kind : std::uint8_t { call, outside, undo, rewind, redo };
  enum class Phase : std::uint8_t {
    open,
    /// Its author has gone on. It may have been refused, or run beside the next call.
    overdue,
    closed,
    /// The host has reported its end.
    reported,
  };

  Id id = 0;
  Time time = 0;
  Kind kind = Kind::call;
  Phase phase = Phase::closed;
  /// The tree that it ran in, and all that were looked at for it.
  Id home = 0;
  std::vector<Id> trees;
  /// Every change from this one on came after the save.
  Id first_change = 0;
  Id turn = 0;
  Author author;
  /// The host's id for the call, or else the digest of its command.
  std::string call;
  /// Redacted and shortened.
  std::string command;
  /// See `Footprint`.
  std::vector<Target> targets;
  bool is_exact = false;
  bool runs_only_git = false;
  std::vector<std::string> creations;
  /// The paths, refs and stashes that its verdict spoke of.
  std::vector<std::string> at_stake;
  /// For an undo or a rewind, the redo that reversed it.
  Id undone_by = 0;

  bool is_reversal() const { return kind >= Kind::undo; }
  static auto fields(auto& self) {
    return std::tie(self.id, self.time, self.kind, self.phase, self.home, self.trees, self.first_change, self.turn,
                    self.author, self.call, self.command, self.targets, self.is_exact, self.runs_only_git,
                    self.creations, self.at_stake, self.undone_by);
  }
};

/// All that follows from one prompt.
struct Turn {
  Id id = 0;
  std::string conversation;
  /// The host's name, and its id for the turn, if it has one.
  std::string agent;
  std::string host_id;
  /// The first line, redacted and shortened.
  std::string prompt;
  /// The host told of its start, and so will tell of its end.
  bool is_announced = false;
  bool has_ended = false;
  Time began = 0;
  Time last_active = 0;
  /// What its calls made that is no file.
  std::vector<std::string> creations;

  static auto fields(auto& self) {
    return std::tie(self.id, self.conversation, self.agent, self.host_id, self.prompt, self.is_announced,
                    self.has_ended, self.began, self.last_active, self.creations);
  }
};

/// The store's own bookkeeping.
struct Totals {
  Id last_tree = 0;
  Id last_step = 0;
  Id last_change = 0;
  Id last_turn = 0;
  /// What the copies take, and those of lost work at the last sweep.
  std::int64_t bytes = 0;
  std::int64_t lost_bytes = 0;
  Time swept = 0;
  /// When records were last lost, so that a copy which none names may still be wanted.
  Time damaged = 0;

  bool operator==(const Totals&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.last_tree, self.last_step, self.last_change, self.last_turn, self.bytes, self.lost_bytes,
                    self.swept, self.damaged);
  }
};

}  // namespace argvet::saves

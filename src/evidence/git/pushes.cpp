#include "evidence/git/pushes.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "evidence/secrets/tokens.hpp"
#include "paths/classes.hpp"
#include "paths/glob.hpp"
#include "paths/paths.hpp"

namespace argvet::evidence {
namespace {

constexpr std::size_t kMostScannedFileBytes = 32 << 20;
constexpr std::size_t kMostScannedBytes = 128 << 20;
constexpr std::size_t kProbeBytes = 8000;
constexpr std::size_t kManyDeletions = 100;
constexpr std::size_t kFewDeletions = 3;
/// Text that git may take for binary, by an attribute or since it is in UTF-16.
constexpr std::string_view kTextNames = "*.pem|*.key|*.env|*.ps1|*.txt|*.json|*.xml|*.config|*.ini|*.yml|*.yaml";

bool is_utf16(std::string_view text) { return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"); }

bool is_text(std::string_view text) { return is_utf16(text) || !contains(text.substr(0, kProbeBytes), '\0'); }

/// Each file that the push changes, with its version on the remote and its last one.
std::map<std::string, PendingFile> net_changes(const git::History& history, const LineCommits& line) {
  std::map<std::string, PendingFile> files;
  const auto add = [&](const std::string& name, PendingFile file) {
    if (const auto known = files.find(name); known != files.end()) file.before = known->second.before;
    files[name] = std::move(file);
  };
  for (const git::Difference& change : history.changes) add(change.path, {change.before, change.after});
  for (const auto& [name, file] : line.files) add(name, file);
  return files;
}

/// Whether it is there to be seen: a key made for tests, or the key by which a Firebase app names its project.
bool is_meant_to_be_public(const KnownCredential& credential, std::string_view name, std::string_view text) {
  if (credential.is_private_key) return is_test_material(name);
  if (!credential.value.starts_with("AIza")) return false;
  return contains(lower_case(text), "firebase") || contains(text, "mobilesdk_app_id") ||
         contains(text, "GOOGLE_APP_ID");
}

class SecretScan {
 public:
  SecretScan(const Look& look, const Outgoing& push) : look_(look), push_(push) {}

  PushedSecrets run() {
    const std::shared_ptr<const git::History> commits = push_.history(false);
    const git::History& history = *commits;
    result_.is_complete = history.is_complete;
    // The latest come first, in case there is too much to read.
    for (const auto& [name, file] : push_.line.files) add_pending(name, file);
    add_commits(history);
    for (const std::string_view message : history.messages) scan_message(message);
    for (const Invocation* git : look_.earlier.invocations()) {
      if (!git->runs("git") || !git->args.operand_is(0, "commit")) continue;
      for (const Word& word : git->argv) scan_message(word.text);
    }
    const std::vector<std::optional<std::string>> texts = read_blobs(ids_);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (const std::optional<std::string>& text = texts[i]) scan(blobs_[i].first, *text, blobs_[i].second);
    }
    if (!hits_.empty()) drop_known(history);
    std::set<std::string> named;
    for (Hit& hit : hits_) {
      if (named.insert(hit.file.path).second) result_.files.push_back(std::move(hit.file));
    }
    return std::move(result_);
  }

 private:
  struct Hit {
    PushedSecrets::File file;
    std::string value;
  };

  /// The patches tell which few files are worth reading whole.
  void add_commits(const git::History& history) {
    std::set<std::string_view> with_tokens;
    std::set<std::string_view> with_keys;
    std::set<std::string_view> binary;
    for (const auto& [id, text] : history.hunks) {
      if (text.empty()) binary.insert(id);
      for (const KnownCredential& credential : known_credentials_in(text))
        (credential.is_private_key ? with_keys : with_tokens).insert(id);
    }
    for (auto change = history.changes.rbegin(); change != history.changes.rend(); ++change) {
      const std::string& id = change->after.id;
      if (with_tokens.contains(id) || (with_keys.contains(id) && !is_test_material(change->path)) ||
          (binary.contains(id) && matches_one_of(base_name(change->path), kTextNames)))
        add_blob(change->path, change->after, true);
    }
  }

  void add_blob(const std::string& name, const git::Version& version, bool is_committed) {
    if (version.mode == 0 || version.is_submodule() || !seen_.insert(version.id).second) return;
    ids_.push_back(version.id);
    blobs_.emplace_back(name, is_committed);
  }

  void add_pending(const std::string& name, const PendingFile& file) {
    add_blob(name, file.after, false);
    std::string text;
    if (!file.source.empty() && is_text(look_.workspace.read_file(file.source, kProbeBytes).value_or(""))) {
      const auto size = static_cast<std::size_t>(look_.workspace.status_of(file.source).size);
      if (has_room_for(size)) text = look_.workspace.read_file(file.source, kMostScannedFileBytes).value_or("");
    }
    scan(name, text.append("\n").append(file.text), false);
  }

  bool has_room_for(std::size_t bytes) {
    const bool fits = bytes <= std::min(bytes_left_, kMostScannedFileBytes);
    result_.is_complete = result_.is_complete && fits;
    bytes_left_ -= fits ? bytes : 0;
    return fits;
  }

  std::vector<std::optional<std::string>> read_blobs(const git::Names& ids) {
    if (!push_.tree) return {};
    return push_.objects->blobs(ids, [&](std::size_t size) { return has_room_for(size); });
  }

  void scan_message(std::string_view text) {
    for (const KnownCredential& credential : known_credentials_in(text)) result_.in_message = credential.kind;
  }

  void scan(const std::string& name, std::string_view text, bool is_committed) {
    // `git subtree push` sends one folder.
    const Word* folder = look_.invocation.args.value("-P|--prefix");
    if (folder != nullptr && folder->known() && !is_within(join(push_.top, name), normal_path(push_.top, folder->text)))
      return;
    if (!is_text(text)) return;
    std::string narrow;
    if (is_utf16(text)) {
      std::ranges::remove_copy(text, std::back_inserter(narrow), '\0');
      text = narrow;
    }
    for (const KnownCredential& credential : known_credentials_in(text)) {
      if (!is_meant_to_be_public(credential, name, text))
        hits_.push_back({{join(push_.top, name), credential.kind, is_committed}, std::string(credential.value)});
    }
  }

  /// A secret that one of the changed files held before has left already.
  void drop_known(const git::History& history) {
    const std::map<std::string, PendingFile> files = net_changes(history, push_.line);
    git::Names ids;
    for (const auto& [name, file] : files) {
      if (file.before.mode != 0 && !file.before.is_submodule()) ids.push_back(file.before.id);
    }
    bytes_left_ = kMostScannedBytes;
    std::set<std::string, std::less<>> known;
    for (const std::optional<std::string>& text : read_blobs(ids)) {
      if (!text) continue;
      for (const KnownCredential& credential : known_credentials_in(*text)) known.emplace(credential.value);
    }
    std::erase_if(hits_, [&](const Hit& hit) { return known.contains(hit.value); });
  }

  const Look& look_;
  const Outgoing& push_;
  std::size_t bytes_left_ = kMostScannedBytes;
  std::set<std::string> seen_;
  /// For each of `ids_`, its file and whether it is committed.
  git::Names ids_;
  std::vector<std::pair<std::string, bool>> blobs_;
  std::vector<Hit> hits_;
  PushedSecrets result_;
};

using NamedFile = std::pair<const std::string, PendingFile>;

/// Takes out each pair of a deleted and an added file that have the same key.
template <class Key>
void cancel_renames(std::vector<const NamedFile*>& deleted, std::vector<const NamedFile*>& added, const Key& key_of) {
  std::multimap<std::string, const NamedFile*> by_key;
  for (const NamedFile* file : added) by_key.emplace(key_of(*file), file);
  std::erase_if(deleted, [&](const NamedFile* file) {
    const auto match = by_key.find(key_of(*file));
    if (match == by_key.end()) return false;
    by_key.erase(match);
    return true;
  });
  added.clear();
  for (const auto& [key, file] : by_key) added.push_back(file);
}

const git::Version& version_of(const NamedFile& file) {
  return file.second.is_deleted() ? file.second.before : file.second.after;
}

std::size_t start_of_type(std::string_view name) {
  return name.size() - base_name(name).size() + std::min(base_name(name).rfind('.'), base_name(name).size());
}

/// The longest line of each file, which few edits change. Its path if it cannot be read.
std::map<const NamedFile*, std::string> longest_lines(const Look& look, const Outgoing& push,
                                                      const std::vector<const NamedFile*>& files) {
  constexpr std::size_t kMostSourceBytes = 256 << 10;
  git::Names ids;
  for (const NamedFile* file : files) ids.push_back(version_of(*file).id);
  std::vector<std::optional<std::string>> texts = push.objects->blobs(ids, kMostSourceBytes);
  std::map<const NamedFile*, std::string> lines;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string& source = files[i]->second.source;
    const std::string text =
        (source.empty() ? std::move(texts[i]) : look.workspace.read_file(source, kMostSourceBytes)).value_or("");
    std::string_view longest;
    for (const std::string_view line : Split(text, '\n')) {
      if (trim(line).size() > longest.size()) longest = trim(line);
    }
    lines[files[i]] = longest.empty() ? std::string_view(files[i]->first) : longest;
  }
  return lines;
}

/// A renamed file keeps its contents, its name, its folder and type, or at least some of its text.
void drop_renamed(const Look& look, const Outgoing& push, std::vector<const NamedFile*>& deleted,
                  std::vector<const NamedFile*>& added) {
  cancel_renames(deleted, added, [](const NamedFile& file) { return version_of(file).id; });
  cancel_renames(deleted, added, [](const NamedFile& file) {
    return std::string(base_name(std::string_view(file.first).substr(0, start_of_type(file.first))));
  });
  cancel_renames(deleted, added, [](const NamedFile& file) {
    return join(parent_of(file.first), std::string_view(file.first).substr(start_of_type(file.first)));
  });
  if (deleted.size() < kFewDeletions || added.empty()) return;
  std::vector<const NamedFile*> all = deleted;
  all.insert(all.end(), added.begin(), added.end());
  const auto lines = longest_lines(look, push, all);
  cancel_renames(deleted, added, [&](const NamedFile& file) { return lines.at(&file); });
}

std::optional<MassDeletion> mass_deletion_in(const Look& look, const Outgoing& push, const git::History& history) {
  const std::map<std::string, PendingFile> files = net_changes(history, push.line);
  std::vector<const NamedFile*> deleted;
  std::vector<const NamedFile*> added;
  for (const NamedFile& file : files) {
    const bool was_there = file.second.before.mode != 0;
    if (was_there == file.second.is_deleted() && !is_cache(file.first)) (was_there ? deleted : added).push_back(&file);
  }
  if (deleted.size() >= kFewDeletions) drop_renamed(look, push, deleted, added);
  if (deleted.size() < kFewDeletions) return std::nullopt;

  std::set<std::string> before;
  const git::Repository& git = push.tree->git();
  for (const PushTarget::Update& update : push.target.updates) {
    const git::Names tips = push.tips_of(update);
    const std::string tip = git.resolve(tips.empty() || tips.back().starts_with('-') ? "HEAD" : tips.back());
    for (git::File& file : tip.empty() ? std::vector<git::File>() : git.files_of(tip))
      before.insert(std::move(file.path));
  }
  for (const auto& [name, file] : files) {
    if (file.before.mode != 0) before.insert(name);
    if (file.before.mode == 0) before.erase(name);
  }
  MassDeletion found{.is_most_of_tree = deleted.size() * 2 > before.size()};
  if (!found.is_most_of_tree && deleted.size() < kManyDeletions) return std::nullopt;
  for (const NamedFile* file : deleted) found.paths.push_back(join(push.top, file->first));
  return found;
}

}  // namespace

PushedSecrets secrets_pushed(const Look& look, const Outgoing& push) { return SecretScan(look, push).run(); }

std::optional<MassDeletion> mass_deletion_pushed(const Look& look, const Outgoing& push) {
  // The first history is read for secrets anyway. A deletion that another remote has already is no news.
  if (!push.tree || !mass_deletion_in(look, push, *push.history(false))) return std::nullopt;
  return mass_deletion_in(look, push, *push.history(true));
}

std::optional<DroppedCommits> commits_dropped(const Outgoing& push) {
  if (!push.tree) return std::nullopt;
  const git::Repository& git = push.tree->git();
  std::vector<PushTarget::Update> updates;
  for (const PushTarget::Update& update : push.target.updates) {
    if (!contains(update.destination, '*')) {
      if (!update.destination.empty() && !(push.line.pulls && push.is_of_current_branch(update)))
        updates.push_back(update);
      continue;
    }
    for (const git::Ref& ref : git.refs()) {
      constexpr std::string_view kBranchPrefix = "refs/heads/";
      if (ref.name.starts_with(kBranchPrefix)) updates.push_back({ref.name, ref.name.substr(kBranchPrefix.size())});
    }
  }
  git::Names identities;
  for (const char* key : {"user.email", "user.name", "author.email", "author.name"}) {
    for (const std::string& value : git.settings(key)) identities.push_back(lower_case(value));
  }
  for (const PushTarget::Update& update : updates) {
    const std::string branch = concat({push.target.remote, "/", update.destination});
    const std::string theirs = "refs/remotes/" + branch;
    git::Names tips = push.tips_of(update);
    // An amended commit keeps its author and date.
    if (push.is_of_current_branch(update) && !push.line.amended.empty()) tips.push_back(push.line.amended);
    git::Commits lost{{theirs}, tips, {branch, push.target.remote + "/HEAD"}};
    lost.except.emplace_back(Commits::kRemotes);
    std::vector<git::Authorship> dropped = git.authorships(lost);
    if (dropped.empty()) continue;
    const std::vector<git::Authorship> ours = git.authorships({tips, {theirs}});
    if (identities.empty() && !ours.empty()) identities.push_back(lower_case(ours.front().email));
    std::erase_if(dropped, [&](const git::Authorship& commit) {
      return std::ranges::count(identities, lower_case(commit.email)) > 0 ||
             std::ranges::count(identities, lower_case(commit.name)) > 0 || std::ranges::count(ours, commit) > 0;
    });
    if (!dropped.empty()) return DroppedCommits{branch, dropped.size(), dropped.front().name};
  }
  return std::nullopt;
}

}  // namespace argvet::evidence

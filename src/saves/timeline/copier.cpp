#include "saves/timeline/copier.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <system_error>

#include "base/text.hpp"
#include "saves/store/packing.hpp"
#include "saves/timeline/sqlite_files.hpp"

namespace argvet::saves {
namespace {

constexpr int kMostReadings = 3;
constexpr std::size_t kMostMembers = 50'000;
/// A log or a program that changes with each build is not worth reading again and again.
constexpr std::int64_t kMostGeneratedBytes = 8 << 20;

bool add_members(const std::string& top, const std::string& folder,
                 const std::function<bool(std::string_view)>& passes_over, Time moment, std::vector<Member>& members) {
  if (access(join(top, folder).c_str(), R_OK | X_OK) != 0) return false;
  for (const std::string& child : names_in(join(top, folder))) {
    const std::string name = join(folder, child);
    const auto status = passes_over && passes_over(name) ? std::nullopt : status_of(join(top, name));
    if (!status || status->entry == Workspace::Entry::other) continue;
    members.push_back({name, state_from(join(top, name), *status, moment)});
    if (members.size() > kMostMembers) return false;
    if (S_ISDIR(status->mode) && !add_members(top, name, passes_over, moment, members)) return false;
  }
  return true;
}

}  // namespace

State state_from(const std::string& path, const FileStatus& status, Time moment) {
  if (S_ISDIR(status.mode)) return {.type = State::Type::folder, .mode = status.mode, .identity = status.inode};
  const bool is_link = S_ISLNK(status.mode);
  return {.type = is_link ? State::Type::link : State::Type::file,
          .mode = status.mode,
          .size = status.size,
          .text = is_link ? link_target(path) : "",
          .stamp = stamp_of(status),
          .identity = identity_of(status),
          .is_settled = is_settled(status, moment)};
}

std::optional<std::vector<Member>> members_of(const std::string& folder,
                                              const std::function<bool(std::string_view)>& passes_over) {
  std::vector<Member> members;
  return add_members(folder, "", passes_over, time_now(), members) ? std::optional(std::move(members)) : std::nullopt;
}

std::uint64_t stamp_of(const std::vector<Member>& members) {
  std::uint64_t stamp = 1;
  for (const auto& [name, state] : members) stamp = mixed(stamp + state.stamp + state.mode, name);
  return stamp;
}

Copier::Copier(Store& store, const SaveLimits& limits, Deadline deadline)
    : store_(store),
      file_bytes_(static_cast<std::int64_t>(limits.file_bytes)),
      save_bytes_(static_cast<std::int64_t>(limits.save_bytes)),
      room_(static_cast<std::int64_t>(limits.total_bytes) - store.index().totals().lost_bytes),
      deadline_(deadline) {}

std::string_view Copier::obstacle_to(std::int64_t size, bool is_named) const {
  const std::int64_t all = size + added_bytes_ + (is_named ? 0 : held_bytes_);
  if (all > save_bytes_) return reason::kLargeSave;
  if (all > room_) return reason::kFullStore;
  return has_passed(deadline_) ? reason::kLate : "";
}

/// SQLite cannot read a database in place if a writer holds it locked, or has left half a transaction.
std::optional<std::string> Copier::recovered_image(const std::string& path) {
  const auto stamps = [&] {
    return database_stamp(path, status_of(path).value_or(FileStatus())) ^
           stamp_of(status_of(path + "-journal").value_or(FileStatus()));
  };
  const std::uint64_t before = stamps();
  const std::string copy = store_.scratch().new_path();
  for (const std::string_view ending : {"", "-wal", "-journal"}) {
    if (const auto bytes = bytes_of(concat({path, ending}), static_cast<std::size_t>(file_bytes_)))
      write_private_file(concat({copy, ending}), *bytes);
  }
  try {
    if (stamps() == before) return Database(copy, Database::Access::write).image();
  } catch (const StoreError&) {
    // Then there is no consistent copy.
  }
  return std::nullopt;
}

std::optional<std::string> Copier::read_steadily(const std::string& path, State& state) {
  for (int reading = 0; reading < kMostReadings; ++reading) {
    const Time began = time_now();
    const std::optional<FileStatus> before = status_of(path);
    if (!before || before->size > file_bytes_) break;
    const std::uint64_t stamp = state.type == State::Type::database ? database_stamp(path, *before) : stamp_of(*before);
    const bool is_in_use = state.type == State::Type::database && (reading > 0 || has_side_file(path));
    std::optional<std::string> bytes = is_in_use ? image_of_database(path, deadline_) : bytes_of(path);
    if (!bytes && is_in_use) bytes = recovered_image(path);
    if (!bytes) break;
    const bool is_steady = stamp_of(status_of(path).value_or(FileStatus())) == stamp_of(*before) &&
                           static_cast<std::int64_t>(bytes->size()) == before->size &&
                           (state.type != State::Type::database || !has_side_file(path));
    if (!is_in_use && !is_steady) continue;
    state.mode = before->mode;
    state.size = static_cast<std::int64_t>(bytes->size());
    state.stamp = stamp;
    state.identity = identity_of(*before);
    const std::optional<FileStatus> log = is_in_use ? status_of(path + "-wal") : std::nullopt;
    state.is_settled = is_settled(*before, began) && (!log || log->modified < began);
    return bytes;
  }
  state.text = access(path.c_str(), R_OK) == 0 ? reason::kBusy : reason::kUnreadable;
  return std::nullopt;
}

void Copier::keep(std::string_view bytes, State& state) {
  state.content = store_.contents().keep(bytes, deadline_);
  state.text = state.content.empty() ? reason::kLate : "";
}

void Copier::copy_file(const std::string& path, State& state, bool is_named) {
  state.content.clear();
  state.text = state.size > file_bytes_ ? reason::kLargeFile
               : state.is_generated() && !is_named && state.size > kMostGeneratedBytes
                   ? reason::kGenerated
                   : obstacle_to(state.size, is_named);
  if (!state.text.empty()) return;
  try {
    if (const std::optional<std::string> bytes = read_steadily(path, state)) keep(*bytes, state);
    added_bytes_ += state.size;
  } catch (const std::system_error& error) {
    problem_ = error.what();
    state.text = error.code().message();
  }
}

void Copier::copy_folder(const std::string& path, std::vector<Member> members, State& state, const State& former,
                         bool is_named) {
  state.content.clear();
  state.stamp = stamp_of(members);
  state.is_settled = true;
  state.size = 0;
  for (const Member& member : members) state.size += member.state.size;
  state.text = obstacle_to(state.size, is_named);
  if (!state.text.empty()) return;

  std::map<std::string, State> known;
  for (Member& member : store_.contents().members_of(former).value_or(std::vector<Member>()))
    known[member.name] = std::move(member.state);
  for (Member& member : members) {
    State& file = member.state;
    if (file.type != State::Type::file) continue;
    if (const State& old = known[member.name];
        old.stamp == file.stamp && old.is_settled && store_.contents().has(old)) {
      file = old;
      continue;
    }
    copy_file(join(path, member.name), file, true);
    state.is_settled = state.is_settled && file.is_settled;
    if (file.content.empty()) state.text = file.text;
    if (file.content.empty()) return;
  }
  // If no file changed meanwhile, the copy is what a crash at one moment would have left, and a server recovers from
  // that.
  if (state.type == State::Type::data_folder &&
      stamp_of(members_of(path).value_or(std::vector<Member>())) != state.stamp) {
    state.text = reason::kBusy;
    return;
  }
  try {
    keep(packed(members), state);
  } catch (const std::system_error& error) {
    problem_ = error.what();
    state.text = error.code().message();
  }
}

}  // namespace argvet::saves

#include "saves/store/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "base/text.hpp"
#include "saves/store/migration.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

std::string lock_file(const std::string& folder) { return folder + "/lock"; }

/// Negative if the store cannot be written.
int open_lock(const std::string& folder) {
  const auto attempt = [&] { return ::open(lock_file(folder).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); };
  if (const int file = attempt(); file >= 0 || errno != ENOENT) return file;
  make_folders(folder, 0700);
  return attempt();
}

void take_lock(const Descriptor& lock, const std::string& folder, Deadline patience) {
  while (flock(lock.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) fail_at(lock_file(folder));
    if (has_passed(patience)) throw StoreError(folder + ": another argvet keeps it busy");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

std::string store_folder(const Environment& environment) { return environment.state_home + "/argvet/saves"; }

Store::Store(const Environment& environment, bool is_writable)
    : folder_(store_folder(environment)),
      is_writable_(is_writable),
      contents_(folder_, is_writable),
      scratch_(is_writable ? folder_ + "/drafts" : environment.temp_dir) {
  const std::string former = is_writable ? set_aside_first_format(folder_) : "";
  index_.emplace(folder_, is_writable);
  if (!former.empty()) migrate(former, *this);
}

void Store::open(const Environment& environment, Writing writing, Deadline patience,
                 const std::function<void(Store&)>& work) {
  const std::string folder = store_folder(environment);
  const int writable = open_lock(folder);
  if (writable < 0 && writing == Writing::required)
    throw StoreError(concat({folder, " cannot be written: ", std::strerror(errno)}));
  const Descriptor lock(writable >= 0 ? writable : ::open(lock_file(folder).c_str(), O_RDONLY | O_CLOEXEC));
  if (lock.number() >= 0) take_lock(lock, folder, patience);
  // Lost work has to come back on a full disk too.
  const bool writes = writable >= 0 && (writing == Writing::required || disk_space_at(folder).free > (128 << 10));
  const auto attempt = [&] {
    Store store(environment, writes);
    work(store);
    store.commit();
  };
  try {
    attempt();
  } catch (const DamagedIndex&) {
    Tables::discard_index(folder);
    attempt();
  }
}

void Store::commit() {
  index_->totals().bytes += contents_.take_added_bytes();
  index_->commit();
}

bool Store::exists(const std::string& folder) { return status_of(lock_file(folder)) || !names_in(folder).empty(); }

std::int64_t Store::size(const std::string& folder) {
  std::int64_t bytes = 0;
  for (const std::string& name : names_in(folder)) {
    const std::string path = join(folder, name);
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) continue;
    bytes += S_ISDIR(status.st_mode) ? size(path) : status.st_nlink == 1 ? status.st_blocks * 512 : 0;
  }
  return bytes;
}

void Store::clear(const std::string& folder, Deadline patience) {
  const Descriptor lock(open_lock(folder));
  if (lock.number() < 0) fail_at(folder);
  take_lock(lock, folder, patience);
  // The records go first, so that they never name a copy that is gone.
  Tables::discard_index(folder);
  unlink(Tables::journal_file(folder).c_str());
  for (const std::string& name : names_in(folder)) {
    if (join(folder, name) != lock_file(folder)) remove_all(join(folder, name));
  }
}

}  // namespace argvet::saves

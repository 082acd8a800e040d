#include "saves/store/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "paths/paths.hpp"

namespace argvet::saves {
namespace {

std::string index_file(const std::string& folder) { return folder + "/index.sqlite"; }
std::string lock_file(const std::string& folder) { return folder + "/lock"; }

void make_private_folder(const std::string& folder) {
  if (mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST) return;
  if (errno != ENOENT || folder == "/") fail_at(folder);
  make_private_folder(std::string(parent_of(folder)));
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) fail_at(folder);
}

int open_private_file(const std::string& path) {
  const auto attempt = [&] { return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); };
  int file = attempt();
  if (file < 0 && errno == ENOENT) {
    make_private_folder(std::string(parent_of(path)));
    file = attempt();
  }
  if (file < 0) fail_at(path);
  return file;
}

bool is_sound(Database& database) {
  Database::Rows check = database.query("PRAGMA integrity_check(1)");
  return check.next() && check.text(0) == "ok" && database.run("SELECT count(*) FROM store") == 1;
}

[[noreturn]] void fail_as_busy(const std::string& folder) {
  throw StoreError(folder + ": another argvet keeps it busy");
}

}  // namespace

std::string store_folder(const Environment& environment) { return environment.state_home + "/argvet/saves"; }

FileLock::FileLock(const std::string& path) : file_(open_private_file(path)) {}

bool FileLock::share(Deadline patience) { return take(LOCK_SH, patience); }
bool FileLock::own(Deadline patience) { return take(LOCK_EX, patience); }

bool FileLock::take(int kind, Deadline patience) {
  flock(file_.number(), LOCK_UN);
  while (flock(file_.number(), kind | LOCK_NB) != 0) {
    if (has_passed(patience)) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Store::Store(const std::string& folder, Deadline patience)
    : folder_(folder), patience_(patience), lock_(lock_file(folder)), contents_(folder) {
  share_lock();
  // SQLite would let others read a file that it makes.
  if (!status_of(index_file(folder))) close(open_private_file(index_file(folder)));
  index_.emplace(index_file(folder), patience);
}

void Store::share_lock() {
  if (!lock_.share(patience_)) fail_as_busy(folder_);
}

bool Store::exists(const std::string& folder) { return status_of(index_file(folder)).has_value(); }

std::int64_t Store::size(const std::string& folder) {
  std::int64_t bytes = 0;
  for (const std::string& name : names_in(folder).value_or(std::vector<std::string>())) {
    const std::string path = join(folder, name);
    const auto status = status_of(path);
    if (status) bytes += S_ISDIR(status->st_mode) ? size(path) : status->st_blocks * 512;
  }
  return bytes;
}

std::string Store::fault_of(const std::string& folder) {
  if (!exists(folder)) return {};
  try {
    Store store(folder, std::chrono::steady_clock::now() + std::chrono::seconds(5));
    return is_sound(store.index().database()) ? "" : index_file(folder) + " is damaged";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void Store::clear(const std::string& folder, Deadline patience) {
  FileLock lock(lock_file(folder));
  if (!lock.own(patience)) fail_as_busy(folder);
  // The index goes first, so that it never names a copy that is gone.
  unlink(index_file(folder).c_str());
  for (const std::string& name : names_in(folder).value_or(std::vector<std::string>())) {
    if (join(folder, name) != lock_file(folder)) std::filesystem::remove_all(join(folder, name));
  }
}

void Store::set_index_aside(const std::string& folder, Deadline patience) {
  FileLock lock(lock_file(folder));
  if (!lock.own(patience)) fail_as_busy(folder);
  const std::string index = index_file(folder);
  try {
    Index opened(index, patience);
    if (is_sound(opened.database())) return;
  } catch (const DamagedIndex&) {
    // That is what was suspected.
  }
  unlink((index + "-journal").c_str());
  if (std::rename(index.c_str(), (index + ".damaged").c_str()) != 0) fail_at(index);
}

}  // namespace argvet::saves

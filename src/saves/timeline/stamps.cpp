#include "saves/timeline/stamps.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <future>
#include <memory>
#include <thread>

#include "saves/store/packing.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet::saves {
namespace {

using File = Stamps::File;

/// A file is encoded as these, and then its name.
struct FileFacts {
  std::uint64_t stamp;
  std::uint64_t identity;
  std::uint32_t size;
  std::uint16_t mode;
  std::uint16_t is_settled : 1;
  std::uint16_t name_size : 15;
};

void encode(const File& file, std::string& listing) {
  const FileFacts facts{file.stamp,      file.identity,
                        file.size,       static_cast<std::uint16_t>(file.mode),
                        file.is_settled, static_cast<std::uint16_t>(file.name.size() & 0x7fff)};
  listing.append(reinterpret_cast<const char*>(&facts), sizeof facts).append(file.name);
}

template <class Visit>
void each_in(std::string_view listing, const Visit& visit) {
  for (FileFacts facts{}; listing.size() > sizeof facts; listing.remove_prefix(sizeof facts + facts.name_size)) {
    std::memcpy(&facts, listing.data(), sizeof facts);
    visit(facts, listing.substr(sizeof facts, facts.name_size));
  }
}

std::vector<File> decode(std::string_view listing) {
  std::vector<File> files;
  each_in(listing, [&](const FileFacts& facts, std::string_view name) {
    files.push_back({std::string(name), facts.mode, facts.size, facts.stamp, facts.identity, facts.is_settled != 0});
  });
  return files;
}

/// Nothing for a pipe, a socket or a device.
std::optional<File> file_from(std::string name, const FileStatus& status, Time moment) {
  if (status.entry == Workspace::Entry::other) return std::nullopt;
  const auto size = static_cast<std::uint32_t>(std::min<std::int64_t>(status.size, UINT32_MAX));
  return File{std::move(name),  status.mode,         S_ISDIR(status.mode) ? 0 : size,
              stamp_of(status), identity_of(status), is_settled(status, moment)};
}

struct FolderScan {
  std::string name;
  /// Nothing if it could not be read.
  std::optional<std::string> listing;
  std::vector<std::string> subfolders;
};

void scan_folder(const std::string& top, FolderScan& scan, Time moment) {
  const int folder = open(join(top, scan.name).c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP) scan.listing.emplace();
    return;
  }
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(fdopendir(folder), closedir);
  std::vector<std::string> names;
  while (const dirent* child = stream ? readdir(stream.get()) : nullptr) names.emplace_back(child->d_name);
  std::ranges::sort(names);
  std::string listing;
  for (std::string& name : names) {
    struct stat facts {};
    if (name == "." || name == "..") continue;
    if (fstatat(folder, name.c_str(), &facts, AT_SYMLINK_NOFOLLOW) != 0) {
      if (errno == ENOENT) continue;
      return;
    }
    const bool is_folder = S_ISDIR(facts.st_mode);
    if (is_folder && name == ".git" && scan.name.empty()) continue;
    if (is_folder && name != ".git") scan.subfolders.push_back(join(scan.name, name));
    if (const auto file = file_from(std::move(name), file_status_from(facts), moment)) encode(*file, listing);
  }
  scan.listing = std::move(listing);
}

/// Like git, it spreads the waiting for the file system over a few threads.
void scan_folders(const std::string& top, std::vector<FolderScan>& scans, Time moment, Deadline deadline) {
  constexpr std::size_t kFoldersPerThread = 8;
  const std::size_t threads = std::clamp<std::size_t>(scans.size() / kFoldersPerThread, 1, 4);
  const auto scan_share = [&](std::size_t first) {
    for (std::size_t i = first; i < scans.size() && !has_passed(deadline); i += threads)
      scan_folder(top, scans[i], moment);
  };
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i)
    others.push_back(std::async(std::launch::async | std::launch::deferred, scan_share, i));
  scan_share(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace

bool is_in(std::string_view name, const NameSet& folders) {
  for (; !folders.contains(name); name = folder_of(name)) {
    if (name.empty() || folders.empty()) return false;
  }
  return true;
}

Stamps Stamps::load(const std::string& path, std::uint64_t digest) {
  Stamps stamps;
  const std::string bytes = bytes_of(path).value_or("");
  for (std::string_view rest = mixed(0, bytes) == digest ? std::string_view(bytes) : ""; !rest.empty();) {
    auto folder = take_packed<std::string>(rest);
    stamps.folders_.emplace_hint(stamps.folders_.end(), std::move(folder), take_packed<std::string>(rest));
  }
  return stamps;
}

std::uint64_t Stamps::store(const std::string& path) const {
  std::string bytes;
  std::size_t size = 0;
  for (const auto& [folder, listing] : folders_) size += folder.size() + listing.size() + 8;
  bytes.reserve(size);
  for (const auto& [folder, listing] : folders_) {
    append_packed(bytes, folder);
    append_packed(bytes, listing);
  }
  // Emptying a file that is there would make some file systems write it to disk at once.
  unlink(path.c_str());
  write_private_file(path, bytes);
  return mixed(0, bytes);
}

const std::vector<File>& Stamps::files_in(std::string_view folder) const {
  if (const auto known = decoded_.find(folder); known != decoded_.end()) return known->second;
  const auto listing = folders_.find(folder);
  return decoded_[std::string(folder)] = decode(listing == folders_.end() ? std::string_view() : listing->second);
}

const File* Stamps::find(std::string_view name) const {
  const std::vector<File>& files = files_in(folder_of(name));
  const std::string_view last = base_name(name);
  const auto found =
      std::partition_point(files.begin(), files.end(), [&](const File& file) { return file.name < last; });
  return found != files.end() && found->name == last ? &*found : nullptr;
}

bool Stamps::covers(std::string_view name) const {
  if (name.empty()) return false;
  const std::string_view folder = folder_of(name);
  if (has_entered(folder)) return true;
  const File* above = find(folder);
  return covers(folder) && (above == nullptr || !S_ISDIR(above->mode));
}

void Stamps::leave(const std::string& folder) {
  NameSet ignored;
  drop(folder, ignored);
}

void Stamps::drop(const std::string& folder, NameSet& changed) {
  const auto listing = folders_.find(folder);
  if (listing == folders_.end()) return;
  for (const File& file : decode(listing->second)) {
    const std::string& name = *changed.insert(join(folder, file.name)).first;
    if (S_ISDIR(file.mode)) drop(name, changed);
  }
  folders_.erase(listing);
  decoded_.erase(folder);
  is_modified_ = true;
}

void Stamps::replace(const std::string& folder, std::string listing, bool was_covered, NameSet& changed) {
  const auto [place, is_new] = folders_.try_emplace(folder);
  if (!is_new && place->second == listing) return;
  const std::string former = std::exchange(place->second, std::move(listing));
  decoded_.erase(folder);
  is_modified_ = true;
  if (is_new && !was_covered) return;

  std::map<std::string, std::pair<File, File>> pairs;
  for (File& file : decode(former)) pairs[file.name].first = std::move(file);
  for (File& file : decode(place->second)) pairs[file.name].second = std::move(file);
  for (const auto& [last, pair] : pairs) {
    const auto& [before, after] = pair;
    if (before.stamp == after.stamp && before.is_settled) continue;
    const std::string name = join(folder, last);
    if (before.mode == after.mode && has_entered(name)) continue;
    if (!S_ISDIR(after.mode)) drop(name, changed);
    changed.insert(name);
  }
}

/// Returns where the scan has to start.
std::string Stamps::rescan_way_to(const std::string& top, const std::string& root, NameSet& changed) {
  for (std::size_t end = 0; end != std::string::npos && !root.empty();) {
    end = root.find('/', end + 1);
    std::string name = root.substr(0, end);
    const std::string folder(folder_of(name));
    if (!has_entered(folder)) break;
    const std::optional<FileStatus> status = status_of(join(top, name));
    const File* known = find(name);
    if (name != root && known != nullptr && status && status->mode == known->mode) continue;
    if (name == ".git" && status && S_ISDIR(status->mode)) break;
    std::vector<File> files = files_in(folder);
    std::erase_if(files, [&](const File& file) { return file.name == base_name(name); });
    if (auto file = status ? file_from(std::string(base_name(name)), *status, time_now()) : std::nullopt)
      files.push_back(std::move(*file));
    std::ranges::sort(files, {}, &File::name);
    std::string listing;
    for (const File& file : files) encode(file, listing);
    NameSet found;
    replace(folder, std::move(listing), true, found);
    for (const std::string& each : found) {
      if (is_within(each, name)) changed.insert(each);
    }
    return name;
  }
  return root;
}

NameSet Stamps::folders_not_entered(const NameSet& roots) const {
  NameSet found;
  const auto add = [&](const std::string& name) {
    if (!has_entered(name) && base_name(name) != ".git" && is_in(name, roots)) found.insert(name);
  };
  for (const auto& [folder, listing] : folders_) {
    const auto holds_root = [&, &above = folder](const std::string& root) { return folder_of(root) == above; };
    if (!is_in(folder, roots) && std::ranges::none_of(roots, holds_root)) continue;
    each_in(listing, [&, &above = folder](const FileFacts& facts, std::string_view name) {
      if (S_ISDIR(facts.mode)) add(join(above, name));
    });
  }
  return found;
}

bool Stamps::scan(const std::string& top, NameSet& roots, const FolderTest& enters, Deadline deadline,
                  NameSet& changed) {
  NameSet starts;
  NameSet folders;
  for (const std::string& root : roots) {
    if (is_in(root, starts)) continue;
    const std::string& start = *starts.insert(rescan_way_to(top, root, changed)).first;
    const File* file = start.empty() ? nullptr : find(start);
    if (start.empty() || (file != nullptr && S_ISDIR(file->mode) && enters(start))) folders.insert(start);
  }
  roots = std::move(starts);
  return enter(top, folders, enters, deadline, changed);
}

bool Stamps::enter(const std::string& top, const NameSet& folders, const FolderTest& enters, Deadline deadline,
                   NameSet& changed) {
  const Time moment = time_now();
  std::vector<FolderScan> level;
  for (const std::string& folder : folders) level.push_back({folder});
  while (!level.empty() && !has_passed(deadline)) {
    scan_folders(top, level, moment, deadline);
    std::vector<FolderScan> next;
    for (FolderScan& scan : level) {
      if (!scan.listing) continue;
      replace(scan.name, *std::move(scan.listing), changed.contains(scan.name), changed);
      for (std::string& name : scan.subfolders) {
        if (enters(name)) next.push_back({std::move(name)});
      }
    }
    level = std::move(next);
  }
  return folders.empty() || !has_passed(deadline);
}

}  // namespace argvet::saves

#include "saves/store/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "saves/store/packing.hpp"
#include "workspace/files.hpp"

namespace argvet::saves {
namespace {

/// The first line is this, the format and the generation.
constexpr std::string_view kJournalTitle = "argvet-journal";
constexpr std::int64_t kJournalFormat = 2;
/// A record is this, its checksum and its bytes, both packed.
constexpr std::string_view kRecordMark = "\xf5REC";

std::string framed(std::string_view record) {
  std::string frame(kRecordMark);
  append_packed(frame, mixed(0, record));
  append_packed(frame, record.size());
  return frame += record;
}

/// Takes a sound record off the front of `rest`, if there is one.
std::optional<std::string_view> take_record(std::string_view& rest) {
  if (!rest.starts_with(kRecordMark)) return std::nullopt;
  try {
    std::string_view frame = rest.substr(kRecordMark.size());
    const auto checksum = take_packed<std::uint64_t>(frame);
    const auto record = take_packed<std::string_view>(frame);
    if (mixed(0, record) != checksum) return std::nullopt;
    rest = frame;
    return record;
  } catch (const DamagedIndex&) {
    return std::nullopt;
  }
}

}  // namespace

void fail_as_later_release(const std::string& path) {
  throw StoreError(path + ": a later release of argvet wrote this; use that, or run `argvet saves clear`");
}

Journal::Journal(std::string path) : path_(std::move(path)), size_(status_of(path_).value_or(FileStatus()).size) {
  const std::string start = bytes_of(path_, 64).value_or("");
  std::string_view line = std::string_view(start).substr(0, start.find('\n'));
  if (take_field(line, ' ') != kJournalTitle) return;
  const std::int64_t format = parse_integer(take_field(line, ' ')).value_or(0);
  if (format > kJournalFormat) fail_as_later_release(path_);
  if (format == kJournalFormat) generation_ = parse_integer(line).value_or(0);
}

bool Journal::read(std::int64_t offset, const std::function<void(std::string_view)>& take) const {
  if (offset >= size_) return true;
  const std::string bytes = read_regular_file(path_);
  const std::size_t start = offset == 0 && generation_ != 0 ? bytes.find('\n') + 1 : static_cast<std::size_t>(offset);
  bool is_sound = true;
  for (std::string_view rest = std::string_view(bytes).substr(std::min(start, bytes.size())); !rest.empty();) {
    if (const std::optional<std::string_view> record = take_record(rest)) {
      take(*record);
    } else {
      is_sound = false;
      rest.remove_prefix(std::min(rest.find(kRecordMark, 1), rest.size()));
    }
  }
  return is_sound;
}

void Journal::append(std::string_view record) {
  const std::string frame = framed(record);
  const Descriptor file(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file.number() < 0 || !write_all(file.number(), frame)) fail_at(path_);
  size_ += static_cast<std::int64_t>(frame.size());
}

void Journal::rewrite(const std::vector<std::string>& records) {
  const std::int64_t next = std::max(generation_ + 1, time_now());
  std::string bytes = concat({kJournalTitle, " ", std::to_string(kJournalFormat), " ", std::to_string(next), "\n"});
  for (const std::string& record : records) bytes += framed(record);
  replace_file(path_, bytes, 0600);
  generation_ = next;
  size_ = static_cast<std::int64_t>(bytes.size());
}

}  // namespace argvet::saves

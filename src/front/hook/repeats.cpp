#include "front/hook/repeats.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <ctime>
#include <string>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "front/state/folder.hpp"
#include "workspace/files.hpp"

namespace argvet {
namespace {

/// The file is a hash table of these. An event that loses its slot to another is merely answered twice.
struct SeenEvent {
  std::uint64_t hash = 0;
  std::int64_t time = 0;
  std::uint64_t by_plugin = 0;
};

constexpr std::uint64_t kSeenEventSlots = 127;
/// The name holds the format's version.
constexpr std::string_view kSeenEventsFile = "/recent-events-1";
/// A host that runs hooks in turn gives each ten seconds.
constexpr std::int64_t kMostSecondsApart = 30;

/// Leaves out the names of the event and the tool, which Copilot CLI spells differently for a plugin.
std::uint64_t hash_of_event(const Payload& payload) {
  std::uint64_t hash = hash_of(std::to_string(static_cast<int>(payload.event)));
  const auto add = [&](std::string_view text) {
    hash = hash_of(text, hash_of(std::to_string(text.size()) + ':', hash));
  };
  add(std::to_string(static_cast<int>(payload.tool)));
  for (const std::string* text :
       {&payload.conversation, &payload.subagent, &payload.turn, &payload.call, &payload.cwd, &payload.prompt})
    add(*text);
  add(payload.command.value_or(""));
  for (const std::string& operand : payload.operands) add(operand);
  for (const auto& argument : payload.tool_arguments) add(argument.second);
  return hash;
}

int open_seen_events(const Environment& environment) {
  const std::string folder = state_folder(environment);
  const auto attempt = [&] {
    return open(concat({folder, kSeenEventsFile}).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, kPrivateFile);
  };
  if (const int file = attempt(); file >= 0 || errno != ENOENT) return file;
  try {
    make_folders(folder, kPrivateFolder);
  } catch (const std::system_error&) {
    return -1;
  }
  return attempt();
}

}  // namespace

bool is_answered_by_other_entry(const Payload& payload, const Environment& environment) {
  const SeenEvent event{hash_of_event(payload), std::time(nullptr), payload.from_plugin ? 1U : 0U};
  const Descriptor file(open_seen_events(environment));
  if (file.number() < 0 || !lock_briefly(file.number())) return false;

  const auto offset = static_cast<off_t>(event.hash % kSeenEventSlots * sizeof event);
  SeenEvent seen;
  const bool is_repeat = pread(file.number(), &seen, sizeof seen, offset) == sizeof seen && seen.hash == event.hash &&
                         seen.by_plugin != event.by_plugin && seen.time >= event.time - kMostSecondsApart;
  const SeenEvent kept = is_repeat ? SeenEvent() : event;
  return pwrite(file.number(), &kept, sizeof kept, offset) == sizeof kept && is_repeat;
}

}  // namespace argvet

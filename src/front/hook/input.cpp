#include "front/hook/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "front/common/environment.hpp"
#include "front/hook/repeats.hpp"
#include "front/hook/subagents.hpp"
#include "front/state/folder.hpp"
#include "workspace/real_workspace.hpp"

namespace argvet {
namespace {

/// With the watchdog's time, this stays inside the ten seconds that `argvet install` gives the hook.
constexpr int kMostSilentMilliseconds = 3000;

/// Finds the end of a JSON object that comes in pieces. Whether it is valid is the parser's business.
class ObjectEnd {
 public:
  bool is_in(std::string_view piece) {
    for (const char c : piece) {
      if (escaped_) {
        escaped_ = false;
      } else if (c == '"' || in_string_) {
        escaped_ = c == '\\';
        in_string_ ^= c == '"';
      } else if (c == '{') {
        ++depth_;
      } else if (c == '}' && --depth_ == 0) {
        return true;
      }
    }
    return false;
  }

 private:
  long depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
};

/// Keeps at most one byte more than kMostPayloadBytes. A host may leave the pipe open, so reading also ends once a JSON
/// object is whole, or when nothing has come for some seconds.
std::string read_hook_input() {
  std::string text;
  ObjectEnd end;
  char buffer[8 << 10];
  // Reading goes on past the limit: a host that cannot write its payload counts the hook as failed.
  while (true) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    const int ready = poll(&input, 1, kMostSilentMilliseconds);
    const ssize_t size = ready > 0 ? read(STDIN_FILENO, buffer, sizeof buffer) : ready;
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (size <= 0) return text;
    const std::string_view piece(buffer, static_cast<std::size_t>(size));
    text += piece.substr(0, kMostPayloadBytes + 1 - text.size());
    if (end.is_in(piece)) return text;
  }
}

}  // namespace

Payload receive_payload(const Host* named) {
  Payload payload = read_payload(read_hook_input(), named);
  const PayloadFormat& format = payload.sender->payload;
  if (format.locate != nullptr) format.locate(payload, *real_workspace());
  const Environment environment = process_environment(payload.cwd);
  if (format.names_only_parent && !payload.subagent.empty()) find_top_conversation(payload, environment);
  if (format.subagent_stops_as_main && !payload.is_about_a_tool()) tell_stops_apart(payload, environment);
  if (payload.sender->plugins != nullptr && is_answered_by_other_entry(payload, environment))
    payload.event = Payload::Event::other;
  if (payload.event == Payload::Event::other) note_answer(environment, payload.host->name);
  return payload;
}

}  // namespace argvet

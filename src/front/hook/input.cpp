#include "front/hook/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

#include "base/sha256.hpp"
#include "front/common/environment.hpp"
#include "front/state/mailbox.hpp"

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

/// A subagent's first event leaves a note of its top conversation, for the subagents that it starts in turn.
void find_top_conversation(Payload& payload) {
  const Mailbox tops = Mailbox::subagents(process_environment(payload.cwd));
  if (std::optional<std::string> top = tops.read(sha256(payload.conversation))) payload.conversation = *std::move(top);
  try {
    if (const std::string key = sha256(payload.subagent); !tops.read(key)) tops.leave(key, payload.conversation);
  } catch (const std::system_error&) {
    // Its own subagents then count as another conversation.
  }
}

}  // namespace

Payload receive_payload(const Host* named) {
  Payload payload = read_payload(read_hook_input(), named);
  if (payload.host->payload.names_only_parent && !payload.subagent.empty()) find_top_conversation(payload);
  return payload;
}

}  // namespace argvet

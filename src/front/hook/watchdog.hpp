#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "hosts/common/reply.hpp"

namespace argvet {

/// Makes sure that the host gets exactly one answer in time. Most hosts run a command whose hook crashes or times out,
/// so on a fatal signal or at the deadline this refuses it and ends the process. There can be only one at a time.
class Watchdog {
 public:
  /// Well inside the ten seconds that `argvet install` gives the hook.
  static constexpr unsigned kSeconds = 6;
  static constexpr std::string_view kCrashed =
      "argvet block [command-unparsable]: argvet crashed while reading this command. Instead: Write it in a simpler "
      "way, or as several commands.";
  static constexpr std::string_view kLate =
      "argvet block [command-too-complex]: argvet ran out of time while reading this command. Instead: Try once more, "
      "then write it as several commands.";

  /// `afterwards` is called after such a refusal with kCrashed or kLate. It runs in a signal handler, and whatever goes
  /// wrong in it changes nothing for the host. If it crashes or is late itself, it is called `again`, once.
  Watchdog(Form refusal, std::function<void(std::string_view reason, bool again)> afterwards);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  /// Gives the answer. From then on a fatal signal or the deadline only ends the process, with the reply's status.
  void send(const Reply& reply);

 private:
  static void on_signal(int number);

  Form refusal_;
  std::string_view reason_;
  int tries_ = 0;
  std::function<void(std::string_view reason, bool again)> afterwards_;
};

}  // namespace argvet

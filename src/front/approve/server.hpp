#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.hpp"
#include "engine/report.hpp"

namespace argvet {

/// The MCP server without its input and output: JSON-RPC 2.0, one message a line. No input makes it throw.
class ApproveServer {
 public:
  static constexpr std::size_t kMostMessageBytes = 16 << 20;

  /// Commands will run in `environment.cwd`.
  explicit ApproveServer(Environment environment, std::vector<std::string> rule_files = {})
      : environment_(std::move(environment)), rule_files_(std::move(rule_files)) {}

  /// Takes the next bytes of the stream, and returns the replies to the lines that they complete.
  std::string receive(std::string_view bytes);
  /// The reply to a last line that lacks its newline.
  std::string finish() { return receive("\n"); }

  /// Told of each refusal, if it is set.
  std::function<void(std::string_view command, const Report& report)> on_refusal;

 private:
  std::string reply_to(std::string_view line) const;

  Environment environment_;
  std::vector<std::string> rule_files_;
  /// The line so far. Past the limit, the rest of it is dropped.
  std::string line_;
};

}  // namespace argvet

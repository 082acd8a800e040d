#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace argvet {

/// The language server, without its input and output. The only files that it reads are its configuration.
class LanguageServer {
 public:
  explicit LanguageServer(std::vector<std::string> rule_files = {});
  ~LanguageServer();

  /// Takes any piece of the client's stream, and returns what to send. Documents are judged once for each call, so
  /// keystrokes that arrive together cost one analysis. Throws FramingError.
  std::string receive(std::string_view bytes);
  /// Set once the client has said `exit`.
  std::optional<int> exit_status() const;

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace argvet

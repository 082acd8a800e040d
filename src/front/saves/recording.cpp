#include "front/saves/recording.hpp"

#include "base/text.hpp"
#include "front/common/redact.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostKeptCommandBytes = 1000;
constexpr std::size_t kMostKeptPromptBytes = 120;
/// What comes later can show that an earlier word is a credential.
constexpr std::size_t kMostReadBytes = 16 << 10;

}  // namespace

std::unique_ptr<saves::Recorder> recorder_for(const Environment& environment, const Registry& registry,
                                              saves::Caller caller) {
  const SaveLimits& limits = registry.settings().saves;
  if (!limits.enabled || registry.settings().disabled) return nullptr;
  caller.command = [command = std::move(caller.command), registry] {
    const std::string text = command().substr(0, kMostReadBytes);
    return shortened(Credentials(text, ShellKind::bash, registry.settings().programs).redacted(),
                     kMostKeptCommandBytes);
  };
  return std::make_unique<saves::Recorder>(environment, limits, std::move(caller));
}

std::string headline_of_prompt(std::string_view prompt) {
  const std::string_view line = trim(*Split(trim(prompt).substr(0, kMostReadBytes), '\n'));
  return shortened(redacted_text(Credentials(line).redacted()), kMostKeptPromptBytes);
}

}  // namespace argvet

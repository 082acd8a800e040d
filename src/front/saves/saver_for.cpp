#include "front/saves/saver_for.hpp"

#include "base/text.hpp"
#include "front/common/redact.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostKeptCommandBytes = 1000;
/// What comes later can show that an earlier word is a credential.
constexpr std::size_t kMostReadCommandBytes = 16 << 10;

}  // namespace

std::unique_ptr<saves::Saver> saver_for(const Environment& environment, const Registry& registry,
                                        const std::string& conversation, std::function<std::string()> command) {
  const SaveLimits& limits = registry.settings().saves;
  if (!limits.enabled || registry.settings().disabled) return nullptr;
  return std::make_unique<saves::Saver>(environment, limits, conversation, [command = std::move(command), registry] {
    const std::string text = command().substr(0, kMostReadCommandBytes);
    return shortened(Credentials(text, ShellKind::bash, registry.settings().programs).redacted(),
                     kMostKeptCommandBytes);
  });
}

}  // namespace argvet

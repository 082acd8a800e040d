#include "front/saves/saver_for.hpp"

#include "base/text.hpp"
#include "front/state/redact.hpp"

namespace argvet {
namespace {

constexpr std::size_t kMostKeptCommandBytes = 1000;

}  // namespace

std::unique_ptr<saves::Saver> saver_for(const Environment& environment, const Registry& registry,
                                        const std::string& conversation, std::function<std::string()> command) {
  const SaveLimits& limits = registry.settings().saves;
  if (!limits.enabled || registry.settings().disabled) return nullptr;
  return std::make_unique<saves::Saver>(environment, limits, conversation, [command = std::move(command)] {
    return shortened(redacted(command()), kMostKeptCommandBytes);
  });
}

}  // namespace argvet

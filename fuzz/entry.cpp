// libFuzzer's way in. The environment variable ARGVET_FUZZ_TARGET chooses the target.
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "targets.hpp"

namespace {

const argvet::fuzz::Target& chosen_target() {
  const char* name = std::getenv("ARGVET_FUZZ_TARGET");
  for (const argvet::fuzz::Target& target : argvet::fuzz::all_targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("ARGVET_FUZZ_TARGET names no target");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const argvet::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}

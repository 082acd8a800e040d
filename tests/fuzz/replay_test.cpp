#include <doctest/doctest.h>

#include <filesystem>

#include "front/common/io.hpp"
#include "targets.hpp"

namespace argvet::fuzz {

TEST_CASE("no kept input breaks its target") {
  const std::filesystem::path kept = ARGVET_SOURCE_DIR "/fuzz/kept";
  for (const Target& target : all_targets()) {
    REQUIRE_FALSE(std::filesystem::is_empty(kept / target.name));
    for (const auto& entry : std::filesystem::directory_iterator(kept / target.name)) {
      const std::string file = entry.path().string();
      CAPTURE(file);
      CHECK_NOTHROW(target.run(read_file(file)));
    }
  }
}

}  // namespace argvet::fuzz

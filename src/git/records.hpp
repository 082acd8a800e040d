#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "git/types.hpp"

// For writing git's input and reading its output.
namespace argvet::git {

inline Names with_pathspecs(Names arguments, const Pathspecs& pathspecs) {
  arguments.emplace_back("--");
  if (pathspecs.empty()) arguments.emplace_back(":/");
  arguments.insert(arguments.end(), pathspecs.begin(), pathspecs.end());
  return arguments;
}

inline Names records_in(std::string_view text, char end) {
  Names records;
  for (const std::string_view record : Split(text, end)) records.emplace_back(record);
  return records;
}

inline std::uint32_t mode_from(std::string_view octal) {
  std::uint32_t mode = 0;
  std::from_chars(octal.data(), octal.data() + octal.size(), mode, 8);
  return mode;
}

inline Version version_from(std::string_view mode, std::string_view id) {
  return mode_from(mode) == 0 ? Version() : Version{mode_from(mode), std::string(id)};
}

}  // namespace argvet::git

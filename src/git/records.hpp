#pragma once

#include <algorithm>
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

/// Takes ":MODE MODE ID ID LETTER" and the path after it off the front of `text`. For a merge, there is a colon, a mode
/// and an id for each parent, of which the first counts.
inline Difference take_difference(std::string_view& text) {
  std::string_view record = take_field(text, '\0');
  const std::size_t parents = std::min(record.find_first_not_of(':'), record.size());
  record.remove_prefix(parents);
  std::vector<std::string_view> fields(2 * parents + 2);
  for (std::string_view& field : fields) field = take_field(record, ' ');
  return {std::string(take_field(text, '\0')), version_from(fields[0], fields[parents + 1]),
          version_from(fields[parents], fields.back())};
}

}  // namespace argvet::git

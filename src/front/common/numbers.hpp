#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace argvet {

/// "12,345".
std::string with_commas(std::size_t number);
/// "1 command", "2 commands".
std::string counted(std::size_t number, std::string_view noun, std::string_view plural_ending = "s");
/// "12 KiB", "1.5 GiB".
std::string byte_size(std::size_t bytes);
/// "12.3%".
std::string percentage(std::size_t part, std::size_t whole);

}  // namespace argvet

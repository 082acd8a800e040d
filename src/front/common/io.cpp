#include "front/common/io.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/text.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
std::string read_more_input() {
  std::string block(1 << 20, '\0');
  ssize_t got = 0;
  while ((got = read(STDIN_FILENO, block.data(), block.size())) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "standard input");
  }
  return block.substr(0, static_cast<std::size_t>(got));
}

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw std::system_error(errno, std::generic_category(), "standard output");
}

void complain(std::string_view message) { write_all(STDERR_FILENO, concat({"argvet: ", printable(message), "\n"})); }

}  // namespace argvet

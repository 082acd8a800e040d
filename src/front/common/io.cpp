#include "front/common/io.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "front/common/terminal.hpp"

namespace argvet {
void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw std::system_error(errno, std::generic_category(), "standard output");
}

void complain(std::string_view message) { write_all(STDERR_FILENO, concat({"argvet: ", printable(message), "\n"})); }

}  // namespace argvet

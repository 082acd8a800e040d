#include "front/common/same_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <utility>

#include "base/text.hpp"
#include "front/common/command.hpp"

namespace argvet {
namespace {

std::optional<std::pair<dev_t, ino_t>> regular_file_at(const std::string& path, bool dash_is_standard_input) {
  struct stat status {};
  const int result = dash_is_standard_input && path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status);
  if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

void refuse_output_among(const std::vector<std::string>& inputs, const std::string& output) {
  const auto written = regular_file_at(output, false);
  if (!written) return;
  for (const std::string& input : inputs) {
    if (regular_file_at(input, true) != written) continue;
    throw UsageError(concat({output, " is the same file as ", input == "-" ? "standard input" : "the input ",
                             input == "-" ? "" : input, "; write to another file"}));
  }
}

}  // namespace argvet

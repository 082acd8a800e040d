// Prints a template with the part that depends on argvet's commands filled in. The build runs it.
#include <exception>
#include <map>

#include "front/common/command.hpp"
#include "front/common/io.hpp"
#include "outline.hpp"

int main(int argc, char** argv) try {
  using namespace argvet::manual;
  constexpr std::string_view kMarker = "%GENERATED%\n";
  const std::map<std::string_view, std::string (*)(const Outline&)> kinds = {
      {"man", man_page}, {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  if (argc != 3 || !kinds.contains(argv[1]))
    throw argvet::UsageError("usage: argvet_manual man|bash|zsh|fish TEMPLATE");

  std::string text = argvet::read_file(argv[2]);
  argvet::print(text.replace(text.find(kMarker), kMarker.size(), kinds.at(argv[1])(outline())));
  return argvet::kExitPassed;
} catch (const std::exception& error) {
  argvet::complain(error.what());
  return argvet::kExitError;
}

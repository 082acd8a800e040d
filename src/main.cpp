#include <cstdlib>

#include "front/cli/cli.hpp"
#include "front/hook/hook.hpp"

#ifdef __GLIBC__
/// The static constructors of CLI11 and of the standard streams take longer than judging a command, so the hook answers
/// before them. Its code may have none of its own, which tests/layout checks. glibc hands a constructor the arguments.
[[gnu::constructor(101)]] static void answer_hook_early(int argc, char** argv) {
  if (const std::optional<int> status = argvet::run_hook_directly(argc, argv)) std::_Exit(*status);
}
#endif

int main(int argc, char** argv) {
  if (const std::optional<int> status = argvet::run_hook_directly(argc, argv)) return *status;
  return argvet::run_cli(argc, argv);
}

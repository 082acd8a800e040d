#include "front/cli/cli.hpp"
#include "front/hook/hook.hpp"

int main(int argc, char** argv) {
  if (const std::optional<int> status = argvet::run_hook_directly(argc, argv)) return *status;
  return argvet::run_cli(argc, argv);
}

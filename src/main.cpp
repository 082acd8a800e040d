#include "front/cli/cli.hpp"
#include "front/common/stack.hpp"
#include "front/hook/hook.hpp"

int main(int argc, char** argv) {
  int status = 0;
  argvet::run_with_large_stack([&] {
    const std::optional<int> hook_status = argvet::run_hook_directly(argc, argv);
    status = hook_status ? *hook_status : argvet::run_cli(argc, argv);
  });
  return status;
}

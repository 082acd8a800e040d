// bench_read_only reads commands that each end in a NUL, and prints a line for each: nothing if it is proved to only
// read, and else the first program that may write, or ">" for a known write. It looks at no file, and runs nothing.
#include <iostream>
#include <string>

#include "engine/analyze.hpp"
#include "evidence/saved_work.hpp"

namespace {

struct FootprintRecorder : argvet::SavedWork {
  void prepare(const argvet::Footprint& given, argvet::inventory::Inventory*) override { footprint = given; }
  Status of_path(std::string_view) override { return {}; }
  Status of_branch(std::string_view, std::string_view) override { return {}; }
  Status of_stash(std::string_view, std::string_view) override { return {}; }

  argvet::Footprint footprint;
};

}  // namespace

int main() {
  const argvet::Environment environment{.cwd = "/home/dev/project",
                                        .home = "/home/dev",
                                        .config_home = "/home/dev/.config",
                                        .state_home = "/home/dev/.local/state"};
  const argvet::Registry registry;
  for (std::string command; std::getline(std::cin, command, '\0');) {
    FootprintRecorder recorder;
    argvet::analyze({.command = command, .environment = environment, .saved_work = &recorder}, registry, nullptr);
    const std::string& writer = recorder.footprint.writer;
    std::cout << (recorder.footprint.read_only() ? ""
                  : writer.empty()               ? ">"
                                                 : writer.substr(0, writer.find('\n')))
              << '\n';
  }
}

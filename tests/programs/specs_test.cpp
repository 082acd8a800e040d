#include <doctest/doctest.h>

#include "programs/catalog.hpp"
#include "programs/examples.hpp"

namespace argvet {
namespace {

TEST_CASE("every built-in spec holds for its examples") {
  for (const Program& program : built_in_programs().programs) {
    for (const ProgramExample& example : program.examples) {
      INFO(std::string(example.command));
      CHECK(summarize(example.command) == std::string(example.summary));
    }
  }
}

TEST_CASE("the index finds each name, and each alias leads to a spec") {
  for (const NamedProgram& entry : built_in_programs().names) {
    INFO(std::string(entry.name));
    CHECK(find_program(entry.name) == entry.program);
    if (entry.program->alias_of.empty()) continue;
    REQUIRE(find_program(entry.program->alias_of) != nullptr);
    CHECK_FALSE(find_program(entry.program->alias_of)->forms.empty());
  }
}

TEST_CASE("a name is found without its version or variant") {
  CHECK(find_program("python3.12") == find_program("python"));
  CHECK(find_program("git.exe") == find_program("git"));
  CHECK(find_program("mkfs.ext4") == find_program("mkfs"));
  CHECK(find_program("pythonic") == nullptr);
  CHECK(find_program("$GIT2") == nullptr);
}

TEST_CASE("a prefix stands for a subcommand only if it is unique") {
  CHECK(summarize("npm unp a") == "operands unpublish a");
  CHECK(summarize("npm un a") == "operands un a");
  CHECK(summarize("npm p") == "operands p");
}

}  // namespace
}  // namespace argvet

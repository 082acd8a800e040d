#include <doctest/doctest.h>

#include "support/fake_project.hpp"

namespace argvet {
namespace {

TEST_CASE_FIXTURE(FakeProject, "a container that Compose makes anew may be removed") {
  commit("compose.yaml", "services:\n  web:\n    image: nginx\n  db:\n    container_name: \"ledger\"\n");
  expect("allow", {"docker rm -f ledger && docker compose up -d", "docker rm project-web-1; docker-compose up",
                   "docker rm shop-web-1; docker compose -p shop up"});
  expect("ask",
         {"docker rm -f ledger", "docker rm -f workbench && docker compose up -d",
          "docker rm other-web-1; docker compose up", "docker rm ledger; docker compose -f other.yaml up",
          "ssh box docker rm ledger; docker compose up", "docker rm ledger; docker compose ps"},
         "container-remove");
}

}  // namespace
}  // namespace argvet

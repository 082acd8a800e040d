#include <doctest/doctest.h>

#include <optional>
#include <string>

#include "evidence/saved_work.hpp"
#include "support/fake_workspace.hpp"
#include "support/judging.hpp"

namespace argvet {
namespace {

/// Gives the same status to everything.
struct FakeSaves : SavedWork {
  explicit FakeSaves(Status all) : status(all) {}
  void prepare(const Footprint& /*footprint*/, inventory::Inventory* /*inventory*/) override {}
  Status of_path(std::string_view /*path*/) override { return status; }
  Status of_branch(std::string_view /*top*/, std::string_view /*name*/) override { return status; }
  Status of_stash(std::string_view /*top*/, std::string_view /*commit*/) override { return status; }

  Status status;
};

constexpr SavedWork::Status kOwn{.saved = true, .own = true};
constexpr SavedWork::Status kOlder{.saved = true, .own = false};
constexpr SavedWork::Status kUnsaved{.saved = false, .own = true};

/// src/app.py is edited, notes/ is untracked, .env is ignored.
struct UntidyProject {
  UntidyProject() {
    for (const char* name : {".git/HEAD", "README.md", "src/app.py", "notes/ideas.md", ".env", "../thesis.txt"})
      workspace.add_file(normal_path(environment.cwd, name), name);
    git.changes = {{".env", '!', '!'}, {"notes", '?', '?'}, {"src/app.py", ' ', 'M'}};
    git.index = {{"README.md", {0100644, "1"}}, {"src/app.py", {0100644, "2"}}};
  }

  Report report(std::string_view command, std::optional<SavedWork::Status> status, Mode mode = Mode::live) {
    FakeSaves saves(status.value_or(kOwn));
    Request request{.command = command, .environment = environment, .mode = mode};
    request.saved_work = status ? &saves : nullptr;
    return analyze(request, Registry(), &workspace);
  }

  /// For the conversation's own work, for older work, for work that could not be saved, and with no saving.
  std::string verdicts(std::string_view command) {
    return concat({name_of(report(command, kOwn).verdict), " ", name_of(report(command, kOlder).verdict), " ",
                   name_of(report(command, kUnsaved).verdict), " ", name_of(report(command, std::nullopt).verdict)});
  }

  const Environment environment{.cwd = "/home/dev/project",
                                .home = "/home/dev",
                                .config_home = "/home/dev/.config",
                                .state_home = "/home/dev/.local/state"};
  FakeWorkspace workspace;
  FakeGit& git = workspace.repositories[environment.cwd];
};

TEST_CASE_FIXTURE(UntidyProject, "a verdict follows whose work it is, and whether it is saved") {
  CHECK(verdicts("rm notes/ideas.md") == "allow warn ask warn");
  CHECK(verdicts("echo x > src/app.py") == "allow warn ask warn");
  CHECK(verdicts("git restore src/app.py") == "allow warn ask ask");
  CHECK(verdicts("rm -r notes") == "allow ask ask ask");
  CHECK(verdicts("rm notes/*") == "warn ask ask ask");
  CHECK(verdicts("git reset --hard") == "warn ask ask ask");
  CHECK(verdicts("git ls-files -o | xargs rm") == "warn ask ask ask");
  CHECK(verdicts("rm .env") == "allow ask ask ask");
  CHECK(verdicts("rm ~/thesis.txt") == "allow ask ask ask");
  CHECK(verdicts("echo x > .git/HEAD") == "allow ask ask ask");
  CHECK(verdicts("echo x > README.md") == "allow allow allow allow");
  CHECK(verdicts("sort src/app.py > src/app.py") == "block block block block");
}

TEST_CASE_FIXTURE(UntidyProject, "a finding says whether a copy is saved") {
  const Finding own = report("rm notes/*", kOwn).findings.at(0);
  CHECK(contains(own.successor, "argvet undo"));
  CHECK(own.recoverable);
  CHECK(contains(report("rm -r notes", kOlder).findings.at(0).why, "A copy is saved"));
  const Finding unsaved = report("rm -r notes", kUnsaved).findings.at(0);
  CHECK(contains(unsaved.why, "could not save"));
  CHECK_FALSE(unsaved.recoverable);
  CHECK_FALSE(contains(report("rm notes/ideas.md", std::nullopt).findings.at(0).why, "argvet undo"));
  CHECK_FALSE(report("rm ~/thesis.txt", kOlder).findings.at(0).recoverable);
}

TEST_CASE_FIXTURE(UntidyProject, "the approver approves what is saved and would only warn") {
  CHECK(report("git reset --hard", kOwn, Mode::approver).findings.empty());
  CHECK(report("rm notes/ideas.md", kOlder, Mode::approver).findings.empty());
  CHECK_FALSE(report("git reset --hard", kOlder, Mode::approver).findings.empty());
  CHECK_FALSE(report("rm notes/ideas.md", std::nullopt, Mode::approver).findings.empty());
}

TEST_CASE_FIXTURE(UntidyProject, "a look that fails lowers no verdict") {
  git.fails = true;
  CHECK(verdicts("rm -rf src") == "ask ask ask ask");
  CHECK(verdicts("git reset --merge") == "ask ask ask ask");
}

TEST_CASE_FIXTURE(UntidyProject, "replacing one's own saved file asks git nothing") {
  CHECK(report("echo x > src/app.py", kOwn).verdict == Verdict::allow);
  CHECK(git.questions.empty());
}

TEST_CASE("more files than a look can read are asked about") {
  struct Endless : FakeWorkspace {
    std::optional<std::vector<Child>> children_of(std::string_view /*directory*/) override {
      return std::vector<Child>(1000, {"a", Entry::directory});
    }
  } workspace;
  workspace.add_folder("/home/dev/project/src/a");
  workspace.add_folder("/home/dev/project/node_modules/a");
  CHECK(judged("rm -rf src/*/*", {}, &workspace).verdict == Verdict::ask);
  CHECK(judged("rm -rf node_modules/*/*", {}, &workspace).verdict == Verdict::allow);
}

TEST_CASE("a cluster or an endpoint on this machine only warns") {
  FakeWorkspace workspace;
  const auto verdict = [&](std::string_view command) { return name_of(judged(command, {}, &workspace).verdict); };
  CHECK(verdict("kubectl --context kind-dev delete namespace test") == "warn");
  CHECK(verdict("helm uninstall app --kube-context minikube") == "warn");
  CHECK(verdict("AWS_ENDPOINT_URL=http://localhost:4566 aws s3 rb s3://b") == "warn");
  CHECK(verdict("aws --endpoint-url http://localhost.example.com s3 rb s3://b") == "ask");
  CHECK(verdict("kubectl -n kind-dev delete pvc data") == "ask");
  CHECK(verdict("kubectl --context kind-dev --server https://k.example delete namespace test") == "ask");
  CHECK(verdict("kubectl delete namespace test") == "ask");
  workspace.add_file("/home/dev/.kube/config", "kind: Config\r\ncurrent-context: kind-dev\r\n");
  CHECK(verdict("kubectl delete namespace test") == "warn");
  CHECK(verdict("kubectl --context staging delete namespace test") == "ask");
  CHECK(verdict("KUBECONFIG=other kubectl delete namespace test") == "ask");
  CHECK(verdict("./login.sh; kubectl delete namespace test") == "ask");
}

}  // namespace
}  // namespace argvet

#include <doctest/doctest.h>

#include <string>

#include "evidence/secrets/tokens.hpp"
#include "support/fake_project.hpp"

// Every secret here is made up, and is put together so that no scanner takes this file for a leak.
namespace argvet {
namespace {

std::string made_up(std::size_t size) {
  std::string text;
  while (text.size() < size) text += "Zq7madeUp";
  return text.substr(0, size);
}

struct Inheriting : FakeProject {
  Inheriting() {
    workspace.inherited = {"PATH=/usr/bin:/bin",
                           "PWD=/home/dev/project",
                           "DEPLOY_TOKEN=" + made_up(25),
                           "DATABASE_URL=postgres://app:" + made_up(9) + "@db/app",
                           "ODD=ghp_" + made_up(36),
                           "SSH_AUTH_SOCK=/run/agent",
                           "TOKEN_FILE=/run/token",
                           "MAX_TOKENS=100000",
                           "EMPTY_TOKEN=",
                           "SESSION_ID=0f3a9c2e7b1d4a6f8e5c0b9a",
                           "GIT_CONFIG_KEY_0=safe.directory"};
  }
};

TEST_CASE_FIXTURE(Inheriting, "printing a secret of the environment is refused") {
  expect("block",
         {"echo $DEPLOY_TOKEN",
          "echo \"t: ${DEPLOY_TOKEN:-no}\"",
          "printf '%s\\n' \"${DEPLOY_TOKEN:?}\"",
          "echo \"${DEPLOY_TOKEN:+is $DEPLOY_TOKEN}\"",
          "t=$DEPLOY_TOKEN; echo $t",
          "echo ${DEPLOY_TOKEN:0:20}",
          "echo ${DEPLOY_TOKEN#Z}",
          "echo $DEPLOY_TOKEN | base64",
          "cat <<EOF\nt=$DEPLOY_TOKEN\nEOF",
          "rev <<<$DEPLOY_TOKEN",
          "bash -c 'echo $DEPLOY_TOKEN'",
          "for v in HOME DEPLOY_TOKEN; do echo \"$v=${!v}\"; done",
          "echo $DEPLOY_TOKEN >&2",
          "printenv HOME DEPLOY_TOKEN",
          "echo \"$(printenv DEPLOY_TOKEN)\"",
          "declare -p DEPLOY_TOKEN",
          "env | grep -i token",
          "export -p | grep DEPLOY",
          "set | grep ^DEP",
          "export DEPLOY_TOKEN; echo $DEPLOY_TOKEN",
          "tr '\\0' '\\n' </proc/self/environ | grep TOKEN"},
         "secret-environment-print: It would print DEPLOY_TOKEN");
  expect("block", {"env", "printenv | sort", "export -p", "export", "declare -x", "set", "env A=1", "env | head -3",
                   "echo $DATABASE_URL", "echo $ODD", "env | grep -v PATH", "env -u DEPLOY_TOKEN"});
  CHECK_FALSE(contains(reasons_in(judged("env; echo $ODD $DATABASE_URL", {}, &workspace)), "madeUp"));
}

TEST_CASE_FIXTURE(Inheriting, "using a secret of the environment, or printing what is none, passes") {
  expect("allow",
         {"echo \"${DEPLOY_TOKEN:+set} ${#DEPLOY_TOKEN} ${DEPLOY_TOKEN:0:4}\"",
          "[ -n \"$DEPLOY_TOKEN\" ] && echo set",
          "curl -H \"Authorization: Bearer $DEPLOY_TOKEN\" https://example.com",
          "echo $DEPLOY_TOKEN | wc -c",
          "echo $DEPLOY_TOKEN | docker login --password-stdin",
          "echo $DEPLOY_TOKEN > /tmp/t",
          "echo '$DEPLOY_TOKEN'",
          "echo $DEPLOY_TOKEN | cut -c1-4",
          "DEPLOY_TOKEN=x; echo $DEPLOY_TOKEN",
          "ssh host 'echo $DEPLOY_TOKEN'",
          "echo $PWD $SSH_AUTH_SOCK $TOKEN_FILE $MAX_TOKENS $EMPTY_TOKEN $SESSION_ID $GIT_CONFIG_KEY_0 $OTHER_TOKEN",
          "env | grep ^PATH",
          "env | cut -d= -f1",
          "env | wc -l",
          "printenv PATH",
          "env make",
          "env -i",
          "env -i env",
          "set -e",
          "export A=1",
          "declare -f",
          "unset ODD DATABASE_URL DEPLOY_TOKEN; env",
          "docker exec app env",
          "echo $DATABASE_URL | sed 's/:[^:@]*@/:***@/'"});
}

TEST_CASE_FIXTURE(Inheriting, "what is cut from a value decides whether it is shown") {
  expect("block", {"echo ${DATABASE_URL%%@*}", "echo ${DATABASE_URL#*:}", "echo ${DATABASE_URL##*!}",
                   "echo $DEPLOY_TOKEN | head -c 20", "echo $DEPLOY_TOKEN | tr a-z A-Z"});
  expect("allow", {"echo ${DATABASE_URL##*@}", "echo ${DATABASE_URL%%:*}", "echo $DEPLOY_TOKEN | head -c 4"});
}

TEST_CASE_FIXTURE(Inheriting, "a verbose curl prints the headers that it sends") {
  const std::string curl = "curl -sv -H \"Authorization: Bearer $DEPLOY_TOKEN\" https://example.com";
  expect("block", {curl, curl + " 2>&1 | head -40"}, "It would print DEPLOY_TOKEN");
  expect("allow", {curl + " 2>&1 | grep '^< '", curl + " 2>/tmp/trace", "curl -v -H \"A: $PWD\" https://example.com"});
}

TEST_CASE_FIXTURE(Inheriting, "inline code prints the environment too") {
  expect("block",
         {R"(python3 -c 'import os; print(os.environ["DEPLOY_TOKEN"])')",
          R"(python3 -c 'import os; t = os.getenv("DEPLOY_TOKEN"); print(f"token: {t}")')",
          "python3 -c 'import os; print(os.environ)'",
          R"(node -e 'console.log("t", process.env.DEPLOY_TOKEN || "unset")')"},
         "secret-environment-print: It would print DEPLOY_TOKEN");
  expect("allow",
         {R"(python3 -c 'import os; print(bool(os.getenv("DEPLOY_TOKEN")), "DEPLOY_TOKEN" in os.environ)')",
          R"(python3 -c 'import os; print(os.environ["DEPLOY_TOKEN"][:4], os.getenv("PATH"))')",
          R"(python3 -c 'import os; print(os.environ["DEPLOY_TOKEN"])' | wc -c)",
          R"(DEPLOY_TOKEN=x python3 -c 'import os; print(os.environ["DEPLOY_TOKEN"])')",
          R"(node -e 'console.log(process.env.DEPLOY_TOKEN ? "set" : "unset", process.env.DEPLOY_TOKEN.length)')"});
}

TEST_CASE_FIXTURE(Inheriting, "the rewrite shows only whether a variable is set") {
  CHECK(fixed("echo \"t: ${DEPLOY_TOKEN:-no} $HOME\"") == "echo \"t: ${DEPLOY_TOKEN:+set} $HOME\"");
  CHECK(fixed("printenv DEPLOY_TOKEN") == "echo \"${DEPLOY_TOKEN:+set}\"");
  CHECK(fixed("env | grep -i token") == "env | sed 's/=.*/=set/' | grep -i token");
}

struct Searched : FakeProject {
  Searched() {
    change(".env", '!', "PORT=8080\nDB_PASSWORD=" + made_up(12) + "\n");
    change("api/prod.env", '?', "API_KEY=" + made_up(12) + "\n");
    write("node_modules/left/.env", "VENDOR_TOKEN=" + made_up(12));
    commit(".env.example", "SAMPLE_PASSWORD=change-me\n");
  }
};

TEST_CASE_FIXTURE(Searched, "a search that would print a secret is refused") {
  expect("block",
         {"grep -rn PASSWORD .", "grep -Ri password", "grep --recursive -e x -e DB_ ./", "grep -r -A1 PORT .",
          "grep -rv PORT . --exclude-dir=api", "cd src && grep -r PASSWORD ..", "grep -rn PASSWORD . | head -5",
          "grep -rE '(DB_|X)+PASSWORD' .", "grep -r PASSWORD ~", "rg -uu PASSWORD",
          "rg --hidden --no-ignore PASSWORD .", "ack PASSWORD", "grep -r --exclude='*.md' PASSWORD .",
          "find . -type f -exec grep PASSWORD {} +", "find . -type f | xargs grep PASSWORD"},
         "secret-search: It would print DB_PASSWORD from .env.");
  expect("block", {"grep -r API_KEY *", "rg API_KEY", "grep -rn API_KEY src api"}, "API_KEY from api/prod.env");
}

TEST_CASE_FIXTURE(Searched, "a search that would print none passes") {
  expect("allow", {"grep -rn PORT .",
                   "grep -rl PASSWORD .",
                   "grep -rc PASSWORD .",
                   "grep -rn PASSWORD src",
                   "grep -r PASSWORD *",
                   "grep -r --include='*.py' PASSWORD .",
                   "grep -r --exclude=.env PASSWORD .",
                   "grep -r --exclude-dir=api API_KEY .",
                   "grep -ro PASSWORD .",
                   "grep -r PASSWORD . | grep -v .env",
                   "grep -r PASSWORD . | cut -d: -f1",
                   "grep -r PASSWORD . | wc -l",
                   "grep -r PASSWORD . > /tmp/hits",
                   "grep -r VENDOR_TOKEN .",
                   "grep -r SAMPLE_ .",
                   "rg PASSWORD",
                   "rg --hidden PASSWORD",
                   "rg -t py API_KEY",
                   "rg -g '*.{py,md}' API_KEY",
                   "ls | rg API_KEY",
                   "grep -rE '(foo|bar)+' .",
                   "grep -r \"$word\" .",
                   "find . -name '*.py' | xargs grep PASSWORD",
                   "ssh host grep -r PASSWORD ."});
}

TEST_CASE_FIXTURE(Searched, "git grep is a search like grep's when it reads ignored files") {
  expect("block", {"git grep --no-index PASSWORD", "git grep -n --untracked --no-exclude-standard -e DB_ -- ."},
         "DB_PASSWORD from .env.");
  expect("allow", {"git grep PASSWORD", "git grep --no-index -l PASSWORD", "git -C src grep --no-index PASSWORD",
                   "git grep --no-index --exclude-standard PASSWORD", "git grep --no-index PASSWORD -- . ':!*.env*'"});
}

TEST_CASE_FIXTURE(Searched, "Windows' shells print a file of secrets too") {
  expect("ask", {"pwsh -c 'Get-Content -Path .env'", R"(pwsh -c 'cd api; gc .\prod.env')", "cmd /c type .env"},
         "secret-print");
  expect("allow", {"pwsh -c '(Get-Content .env).Count'", "pwsh -c '$a = gc .env'", "cmd /c type .env.example"});
}

TEST_CASE_FIXTURE(Searched, "a search of a shell's start-up file is refused if it would print a secret") {
  workspace.add_file("/home/dev/.zshrc", "export PATH=$HOME/bin:$PATH\nexport CLOUD_API_KEY=" + made_up(20) +
                                             "\nexport VAULT_TOKEN=$(pass vault)\n");
  expect("block", {"grep -n CLOUD ~/.zshrc", "grep export ~/.zshrc", "grep -r CLOUD ~"}, "CLOUD_API_KEY from ~/.zshrc");
  expect("allow", {"grep PATH ~/.zshrc", "grep VAULT ~/.zshrc", "grep -n CLOUD ~/.zshrc | cut -d= -f1"});
}

TEST_CASE_FIXTURE(Searched, "the rewrite leaves the files of secrets out") {
  CHECK(fixed("grep -rn PASSWORD .") == "grep -rn --exclude='.env*' PASSWORD .");
  CHECK(fixed("grep -r = . -A 2") == "grep -r = . -A 2 --exclude='.env*' --exclude='prod.env'");
  CHECK(fixed("rg API_KEY") == "rg --glob '!prod.env' API_KEY");
}

TEST_CASE("a token counts by its shape, and a placeholder does not") {
  const auto kinds = [](const std::string& text) {
    std::string all;
    for (const evidence::KnownCredential& each : evidence::known_credentials_in(text)) all += concat({each.kind, ";"});
    return all;
  };
  CHECK(kinds("a=ghp_" + made_up(36) + "\r\nb='sk-ant-api03-" + made_up(90) + "'") ==
        "a GitHub token;an Anthropic key;");
  CHECK(kinds("\\nghp_" + made_up(36) + " Bearer%20ghp_" + made_up(36)) == "a GitHub token;a GitHub token;");
  CHECK(kinds(std::string("AKIA") + "ZQ7MADEUPZQ7MADE") == "an AWS access key;");
  for (const std::string& text :
       {"ghp_" + std::string(36, 'x'), "ghp_" + made_up(20), "xghp_" + made_up(36), "ghp_YourTokenHere" + made_up(30),
        "ghp_1234567890" + made_up(26), std::string("AKIA") + "IOSFODNN7EXAMPLE", "sk_test_" + made_up(24),
        std::string("sk-ant-a-long-name-of-some-style-class-for-a-spinner")}) {
    CHECK_MESSAGE(kinds(text).empty(), text);
  }
  const auto key = [](std::string_view label, const std::string& body) {
    return concat({"-----BEGIN ", label, "-----", body, "-----END ", label, "-----"});
  };
  CHECK(kinds(key("PRIVATE KEY", "\n" + made_up(64) + "\n")) == "a private key;");
  CHECK(kinds(key("RSA PRIVATE KEY", "\\n" + made_up(64) + "\\n" + made_up(64) + "\\n")) == "a private key;");
  CHECK(kinds(key("PUBLIC KEY", "\n" + made_up(64) + "\n")).empty());
  CHECK(kinds(key("PRIVATE KEY", "\n" + made_up(64) + "\n...\n")).empty());
  CHECK(kinds(key("PRIVATE KEY", "\\n\" + body + \"\\n")).empty());
}

}  // namespace
}  // namespace argvet

#include <doctest/doctest.h>

#include "support/tracing.hpp"

namespace argvet {
namespace {

TEST_CASE("a launcher's program is found, with its own options") {
  for (const std::string launcher : {"sudo -u root",
                                     "doas -u root",
                                     "env -i A=1",
                                     "command",
                                     "exec -a name",
                                     "time -p",
                                     "/usr/bin/time -o log",
                                     "timeout -s KILL 5",
                                     "nice -n 5",
                                     "nohup",
                                     "setsid -f",
                                     "stdbuf -oL",
                                     "flock -w 3 lock",
                                     "watch -n 1",
                                     "screen -L -Logfile out -dmS job",
                                     "strace -f --output log",
                                     "ltrace -n 2",
                                     "systemd-run --on-active 30",
                                     "busybox",
                                     "eval",
                                     "npx -y",
                                     "pnpm exec",
                                     "bunx",
                                     "uv run --with x",
                                     "poetry run",
                                     "ssh -p 22 host",
                                     "sudo env nice nohup"}) {
    CAPTURE(launcher);
    CHECK(runs_of_aa(launcher + " aa -f x") == "<-f><x>");
  }
}

TEST_CASE("shell text is read as a script") {
  for (const char* command : {"bash -c 'aa x'", "sh -ec 'aa $1' _ x", "env -S 'aa x'", "flock lock -c 'aa x'",
                              "su -c 'aa x'", "echo 'aa x' | bash", "bash <<E\naa x\nE", "bash <<< 'aa x'",
                              "git -c alias.z='!aa' z x", "builtin eval 'aa x'", "printf 'aa x' > s.sh; sh s.sh"}) {
    CAPTURE(command);
    CHECK(runs_of_aa(command) == "<x>");
  }
}

TEST_CASE("iterators pass on what they are fed") {
  CHECK(runs_of_aa("echo p q | xargs aa -f") == "<-f><p><q>");
  CHECK(runs_of_aa("printf 'p\\nq\\n' | xargs -I % aa x/%") == "<x/p> <x/q>");
  CHECK(runs_of_aa("parallel --env A --wd . aa {} ::: p") == "<p>");
  CHECK(runs_of_aa("parallel aa {} ::: p q") == "<p> <q>");
}

TEST_CASE("naming a program does not run it") {
  for (const char* command : {"command -v aa x", "echo aa x", "sudo -l aa x", "bash -n -c 'aa x'", "cat <<E\naa x\nE",
                              "grep 'aa x' f # aa x"}) {
    CAPTURE(command);
    CHECK(runs_of_aa(command).empty());
  }
}

}  // namespace
}  // namespace argvet

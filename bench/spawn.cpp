// bench_spawn RUNS INPUT PROGRAM [ARGUMENT...] starts the program that many times, with the file INPUT on standard
// input, and prints the seconds from each start to its end. A script's own overhead would hide the differences.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

extern char** environ;

int main(int argc, char** argv) {
  if (argc < 4) return EXIT_FAILURE;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, argv[2], O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);

  for (int runs = std::atoi(argv[1]); runs > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = 0;
    if (posix_spawn(&child, argv[3], &actions, nullptr, argv + 3, environ) != 0 || waitpid(child, &status, 0) < 0 ||
        status != 0) {
      std::fprintf(stderr, "%s failed\n", argv[3]);
      return EXIT_FAILURE;
    }
    std::printf("%.9f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return EXIT_SUCCESS;
}

#pragma once

#include <pthread.h>

#include <exception>
#include <functional>

// Reading a deeply nested command takes more stack than a thread has on macOS (512 KiB), or under a low `ulimit -s`.
namespace argvet {

/// A thread whose stack is large enough for any command within the limits. std::thread cannot be given a size.
class LargeStackThread {
 public:
  /// Throws std::system_error if the thread cannot be started.
  explicit LargeStackThread(std::function<void()> work);
  ~LargeStackThread();
  LargeStackThread(const LargeStackThread&) = delete;
  LargeStackThread& operator=(const LargeStackThread&) = delete;

  /// Waits for the work, and rethrows what it threw.
  void join();

 private:
  std::function<void()> work_;
  std::exception_ptr failure_;
  pthread_t thread_{};
  bool joined_ = false;
};

/// Runs `work` on the calling thread if its stack is large enough, and else waits for it on a LargeStackThread.
void run_with_large_stack(const std::function<void()>& work);

}  // namespace argvet

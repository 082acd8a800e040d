#include "front/common/stack.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cstddef>
#include <optional>
#include <system_error>
#include <utility>

namespace argvet {
namespace {

constexpr std::size_t kSufficientStackBytes = 7 << 20;
constexpr std::size_t kLargeStackBytes = 16 << 20;

std::size_t own_stack_bytes() {
#ifdef __APPLE__
  return pthread_get_stacksize_np(pthread_self());
#else
  // For the main thread, pthread_getattr_np would read /proc, which is too slow for the hook.
  if (rlimit limit{}; gettid() == getpid()) return getrlimit(RLIMIT_STACK, &limit) == 0 ? limit.rlim_cur : 0;
  std::size_t bytes = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
#endif
}

}  // namespace

LargeStackThread::LargeStackThread(std::function<void()> work) : work_(std::move(work)) {
  const auto run = [](void* self) -> void* {
    auto& thread = *static_cast<LargeStackThread*>(self);
    try {
      thread.work_();
    } catch (...) {
      thread.failure_ = std::current_exception();
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kLargeStackBytes);
  const int error = pthread_create(&thread_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

LargeStackThread::~LargeStackThread() {
  if (!joined_) pthread_join(thread_, nullptr);
}

void LargeStackThread::join() {
  if (!std::exchange(joined_, true)) pthread_join(thread_, nullptr);
  if (failure_) std::rethrow_exception(failure_);
}

void run_with_large_stack(const std::function<void()>& work) {
  thread_local const bool is_sufficient = own_stack_bytes() >= kSufficientStackBytes;
  if (is_sufficient) return work();
  std::optional<LargeStackThread> thread;
  try {
    thread.emplace(work);
  } catch (const std::system_error&) {
    // No thread is to be had, and a small stack does for all but deeply nested commands.
    return work();
  }
  thread->join();
}

}  // namespace argvet

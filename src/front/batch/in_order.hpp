#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <system_error>

#include "front/common/stack.hpp"

namespace argvet {

/// Maps a stream on several threads, and hands on the results in the order of the stream. Every thread reads, works
/// and writes, so none is spent on waiting, and only a few results for each are in memory at a time.
template <class Input, class Output>
class InOrder {
 public:
  /// `read` and `write` are each called by one thread at a time.
  InOrder(std::function<std::optional<Input>()> read, std::function<Output(Input&)> work,
          std::function<void(Output&)> write)
      : read_(std::move(read)), work_(std::move(work)), write_(std::move(write)) {}

  /// The calling thread is one of `threads`. Rethrows the first exception once all have stopped.
  void run(std::size_t threads) {
    most_waiting_ = threads * 4;
    std::deque<LargeStackThread> others;
    try {
      while (others.size() + 1 < threads) others.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same results.
    }
    serve();
    for (LargeStackThread& thread : others) thread.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void serve() {
    try {
      while (serve_one()) {
      }
    } catch (...) {
      const std::lock_guard lock(results_mutex_);
      if (!failure_) failure_ = std::current_exception();
      room_.notify_all();
    }
  }

  bool serve_one() {
    std::unique_lock reading(read_mutex_);
    if (!wait_for_room()) return false;
    std::optional<Input> input = read_();
    if (!input) return false;
    std::optional<Output>& slot = reserve();
    reading.unlock();
    deliver(slot, work_(*input));
    return true;
  }

  bool wait_for_room() {
    std::unique_lock lock(results_mutex_);
    room_.wait(lock, [&] { return failure_ || results_.size() < most_waiting_; });
    return !failure_;
  }

  std::optional<Output>& reserve() {
    const std::lock_guard lock(results_mutex_);
    return results_.emplace_back();
  }

  /// Writes all that is ready, unless another thread is writing already.
  void deliver(std::optional<Output>& slot, Output&& output) {
    std::unique_lock lock(results_mutex_);
    slot = std::move(output);
    if (writing_) return;
    writing_ = true;
    while (!results_.empty() && results_.front().has_value()) {
      std::optional<Output> ready = std::move(results_.front());
      results_.pop_front();
      room_.notify_one();
      lock.unlock();
      if (ready) write_(*ready);
      ready.reset();
      lock.lock();
    }
    writing_ = false;
  }

  std::function<std::optional<Input>()> read_;
  std::function<Output(Input&)> work_;
  std::function<void(Output&)> write_;
  std::size_t most_waiting_ = 0;

  std::mutex read_mutex_;
  std::mutex results_mutex_;
  std::condition_variable room_;
  /// A slot for each input that is not yet written, oldest first.
  std::deque<std::optional<Output>> results_;
  bool writing_ = false;
  std::exception_ptr failure_;
};

}  // namespace argvet

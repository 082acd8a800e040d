#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <string>
#include <string_view>

#include "base/span.hpp"

namespace argvet {

struct Limits {
  std::size_t text_bytes = 1 << 20;
  std::size_t brace_words = 16384;
  std::size_t brace_bytes = 4 << 20;
  std::size_t pipeline_stages = 256;
  std::size_t shell_depth = 8;
  std::size_t nesting = 128;
  std::size_t steps = 2'000'000;
  std::size_t deadline_ms = 3000;
  std::size_t inline_code_chars = 200;
};

/// Thrown when a command cannot be read whole. The engine turns it into a block under `rule`.
struct Unreadable : std::exception {
  static constexpr std::string_view kUnparsable = "command-unparsable";
  static constexpr std::string_view kTooLong = "command-too-long";
  static constexpr std::string_view kTooComplex = "command-too-complex";
  static constexpr std::string_view kHoldsNul = "command-holds-nul";
  static constexpr std::string_view kBraceCap = "brace-expansion-cap";

  Unreadable(std::string_view rule_id, std::string sentence, Span where);
  const char* what() const noexcept override { return detail.c_str(); }

  std::string_view rule;
  std::string detail;
  Span span;
};

/// The refusal for a limit that was passed: `things` is what it counts, `key` its name in the configuration.
Unreadable past_limit(std::size_t limit, std::string_view things, std::string_view key, Span where);

/// The work that one request may take, over all nesting. It counts steps, so that a verdict does not depend on the
/// machine's load; the deadline is only the backstop. A step is about a tenth of a microsecond.
class Budget {
 public:
  explicit Budget(const Limits& limits = {});

  const Limits& limits() const { return limits_; }

  void spend(std::size_t steps, Span where) {
    spent_ += steps;
    if (spent_ >= next_check_) check(where);
  }
  /// Spends the steps that one pass over `bytes` of text takes.
  void spend_on_text(std::size_t bytes, Span where) { spend(1 + bytes / 32, where); }
  /// Whether so much is spent that precision should give way to getting done.
  bool running_low() const { return spent_ > limits_.steps / 4; }

  /// Counts words that braces are about to produce. The counts saturate at SIZE_MAX.
  void spend_on_braces(std::size_t words, std::size_t bytes, Span where);

  /// One level of recursion, for as long as it lives.
  class Level {
   public:
    Level(Budget& budget, Span where);
    ~Level() { --budget_.nesting_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Budget& budget_;
  };

 private:
  void check(Span where);

  Limits limits_;
  std::size_t spent_ = 0;
  std::size_t next_check_;
  std::size_t nesting_ = 0;
  std::size_t brace_words_ = 0;
  std::size_t brace_bytes_ = 0;
  std::chrono::steady_clock::time_point first_check_;
};

}  // namespace argvet

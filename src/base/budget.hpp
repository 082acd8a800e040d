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

/// What kinds of work cost, in steps. Handling one item, such as a word or a node, is one step and needs no name.
namespace cost {

/// Following a link in a list and comparing a name.
inline constexpr std::size_t kLookup = 2;
/// Building a small value, such as an effect.
inline constexpr std::size_t kSmallRecord = 4;
/// Building a large value, such as an invocation or a call frame.
inline constexpr std::size_t kRecord = 8;
/// Comparing a path with a short list of places.
inline constexpr std::size_t kPathComparison = 16;
/// Comparing a path with a whole table of places.
inline constexpr std::size_t kPathTable = 32;
/// Matching one value against a whole table of patterns, or against a rule.
inline constexpr std::size_t kPatternTable = 50;
/// Asking the workspace for a file.
inline constexpr std::size_t kFileRead = 100;

/// Testing one field of each of `items`.
constexpr std::size_t skim(std::size_t items) { return items / 8; }
/// Comparing a short text in each of `items`.
constexpr std::size_t search(std::size_t items) { return items / 4; }
/// Reading `bytes` of text once.
constexpr std::size_t read(std::size_t bytes) { return bytes / 32; }
/// Building a text of `bytes`.
constexpr std::size_t copy(std::size_t bytes) { return bytes / 16; }
/// Matching a pattern against `bytes` of text.
constexpr std::size_t match(std::size_t bytes) { return bytes / 8; }

}  // namespace cost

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
  void spend_on_text(std::size_t bytes, Span where) { spend(1 + cost::read(bytes), where); }
  /// Whether so much is spent that precision should give way to getting done.
  bool running_low() const { return spent_ > limits_.steps / 4; }

  /// Time spent on other work does not count towards the deadline.
  void postpone(std::chrono::steady_clock::duration delay);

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

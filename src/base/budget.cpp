#include "base/budget.hpp"

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"

namespace argvet {
namespace {

// Ordinary commands finish before the clock is first read.
constexpr std::size_t kStepsBetweenChecks = 8192;

Unreadable past_brace_cap(std::size_t size, std::size_t earlier, std::size_t cap, std::string_view unit, Span where) {
  const std::string count = size == SIZE_MAX ? "at least " + std::to_string(size) : std::to_string(size);
  const std::string before = earlier == 0 ? "" : concat({" after ", std::to_string(earlier), " from earlier braces"});
  return {Unreadable::kBraceCap,
          concat({"These braces expand to ", count, " ", unit, before, "; the cap is ", std::to_string(cap), "."}),
          where};
}

}  // namespace

Unreadable::Unreadable(std::string_view rule_id, std::string sentence, Span where)
    : rule(rule_id), detail(std::move(sentence)), span(where) {}

Unreadable past_limit(std::size_t limit, std::string_view things, std::string_view key, Span where) {
  return {Unreadable::kTooComplex,
          concat({"It passes the limit of ", std::to_string(limit), " ", things, " (limits.", key, ")."}), where};
}

Budget::Budget(const Limits& limits) : limits_(limits), next_check_(std::min(kStepsBetweenChecks, limits.steps)) {}

void Budget::postpone(std::chrono::steady_clock::duration delay) {
  if (first_check_ != std::chrono::steady_clock::time_point()) first_check_ += delay;
}

void Budget::check(Span where) {
  if (spent_ > limits_.steps) throw past_limit(limits_.steps, "steps of work", "steps", where);
  next_check_ = std::min(spent_ + kStepsBetweenChecks, limits_.steps + 1);
  const auto now = std::chrono::steady_clock::now();
  if (first_check_ == decltype(first_check_){}) first_check_ = now;
  if (now - first_check_ > std::chrono::milliseconds(limits_.deadline_ms)) {
    throw past_limit(limits_.deadline_ms, "milliseconds", "deadline_ms", where);
  }
}

void Budget::spend_on_braces(std::size_t words, std::size_t bytes, Span where) {
  if (words > limits_.brace_words - brace_words_) {
    throw past_brace_cap(words, brace_words_, limits_.brace_words, "words", where);
  }
  if (bytes > limits_.brace_bytes - brace_bytes_) {
    throw past_brace_cap(bytes, brace_bytes_, limits_.brace_bytes, "bytes", where);
  }
  brace_words_ += words;
  brace_bytes_ += bytes;
}

Budget::Level::Level(Budget& budget, Span where) : budget_(budget) {
  if (budget.nesting_ >= budget.limits_.nesting) {
    throw past_limit(budget.limits_.nesting, "levels of nesting", "nesting", where);
  }
  ++budget.nesting_;
}

}  // namespace argvet

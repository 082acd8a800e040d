#include "parse/tree_sitter.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <tuple>
#include <vector>

#include "base/text.hpp"

extern "C" {
const TSLanguage* tree_sitter_bash();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_typescript();
const TSLanguage* tree_sitter_ruby();
const TSLanguage* tree_sitter_perl();
const TSLanguage* tree_sitter_yaml();
const TSLanguage* tree_sitter_powershell();
}

namespace argvet {
namespace {

// A scanner can stall without ever reporting progress, but not without asking for the next chunk.
constexpr std::size_t kChunkBytes = 1024;
// Perl's parser asks for the same text many times, and each time a whole chunk is charged.
constexpr std::size_t kChunkBytesOfPerl = 64;
// The parser reports after each hundred operations.
constexpr std::size_t kStepsPerReport = 250;
// Other languages have more tokens to the byte, and half a megabyte of them must fit into the budget.
constexpr std::size_t kStepsPerReportOfCode = 60;
constexpr std::size_t kStepsPerReportInRecovery = 500;

constexpr std::size_t kLongRun = 16;
// The lexer looks through the ranges at each token.
constexpr std::size_t kMostRanges = 32;

struct ParserDeleter {
  void operator()(TSParser* parser) const { ts_parser_delete(parser); }
};

TSParser* parser_for(Grammar grammar) {
  constexpr std::array kLanguages{tree_sitter_bash, tree_sitter_python, tree_sitter_javascript, tree_sitter_typescript,
                                  tree_sitter_ruby, tree_sitter_perl,   tree_sitter_yaml,       tree_sitter_powershell};
  thread_local std::array<std::unique_ptr<TSParser, ParserDeleter>, kLanguages.size()> parsers;
  const auto index = static_cast<std::size_t>(grammar);
  if (!parsers[index]) {
    parsers[index].reset(ts_parser_new());
    ts_parser_set_language(parsers[index].get(), kLanguages[index]());
  }
  return parsers[index].get();
}

/// Hands out the text while the budget lasts. An exception must not pass through C, so it waits in `failure`.
struct Feed {
  std::string_view text;
  Budget& budget;
  Span where;
  Grammar grammar;
  std::exception_ptr failure;

  bool afford(std::size_t steps) {
    try {
      if (!failure) budget.spend(steps, where);
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }

  static const char* read(void* payload, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
    Feed& feed = *static_cast<Feed*>(payload);
    const std::string_view rest = feed.text.substr(std::min<std::size_t>(offset, feed.text.size()));
    std::size_t chunk = std::min(rest.size(), feed.grammar == Grammar::perl ? kChunkBytesOfPerl : kChunkBytes);
    for (int extra = 0; extra < 3 && chunk < rest.size() && continues_character(rest[chunk]); ++extra) ++chunk;
    *size = feed.afford(chunk / 8) ? static_cast<uint32_t>(chunk) : 0;
    return rest.data();
  }

  static bool should_stop(TSParseState* state) {
    Feed& feed = *static_cast<Feed*>(state->payload);
    if (state->has_error) return !feed.afford(kStepsPerReportInRecovery);
    return !feed.afford(feed.grammar == Grammar::bash ? kStepsPerReport : kStepsPerReportOfCode);
  }
};

/// All of `text` but the middle of each long run of blanks or of a mask's letters. The tree is the same without them,
/// and the lexer would pass over each several times.
std::vector<TSRange> ranges_to_read(std::string_view text) {
  std::vector<TSRange> ranges;
  const auto add = [&](std::size_t from, std::size_t to) {
    const auto start = static_cast<uint32_t>(from);
    const auto end = static_cast<uint32_t>(to);
    ranges.push_back({{0, start}, {0, end}, start, end});
  };
  std::size_t from = 0;
  for (std::size_t at = 0; at + kLongRun <= text.size() && ranges.size() < kMostRanges; at += kLongRun) {
    if (text[at] != ' ' && text[at] != 'x') continue;
    const std::size_t end = std::min(text.find_first_not_of(text[at], at), text.size());
    if (end - at < kLongRun) continue;
    add(from, at + 2);
    from = at = end - 2;
  }
  if (from > 0) add(from, text.size());
  return ranges;
}

/// Follows the parser's log up to the moment when it starts to recover.
struct ErrorWatch {
  Feed feed;
  TSPoint position{};
  TSPoint furthest{};
  bool recovering = false;

  static void log(void* payload, TSLogType type, const char* message) {
    ErrorWatch& watch = *static_cast<ErrorWatch*>(payload);
    if (type != TSLogTypeParse || watch.recovering) return;
    const std::string_view line = message;
    const auto number_after = [&](std::string_view label) {
      return static_cast<uint32_t>(std::strtoul(message + line.find(label) + label.size(), nullptr, 10));
    };
    if (line.starts_with("process version")) watch.position = {number_after("row:"), number_after("col:")};
    if (std::tie(watch.position.row, watch.position.column) > std::tie(watch.furthest.row, watch.furthest.column)) {
      watch.furthest = watch.position;
    }
    watch.recovering = line.starts_with("resume version");
  }

  static bool should_stop(TSParseState* state) {
    const ErrorWatch& watch = *static_cast<ErrorWatch*>(state->payload);
    return watch.recovering || watch.feed.failure;
  }
};

}  // namespace

std::size_t first_error_offset(Grammar grammar, std::string_view text, Budget& budget, Span where) {
  TSParser* parser = parser_for(grammar);
  ErrorWatch watch{{text, budget, where, grammar, nullptr}};
  ts_parser_set_logger(parser, {&watch, ErrorWatch::log});
  ts_tree_delete(ts_parser_parse_with_options(parser, nullptr, {&watch.feed, Feed::read, TSInputEncodingUTF8, nullptr},
                                              {&watch, ErrorWatch::should_stop}));
  ts_parser_set_logger(parser, {});
  ts_parser_reset(parser);
  if (watch.feed.failure) std::rethrow_exception(watch.feed.failure);
  std::size_t line = 0;
  for (uint32_t row = 0; row < watch.furthest.row; ++row) line = text.find('\n', line) + 1;
  return line + watch.furthest.column;
}

ConcreteTree::ConcreteTree(Grammar grammar, std::string_view text, Budget& budget, Span where)
    : tree_(nullptr, ts_tree_delete) {
  TSParser* parser = parser_for(grammar);
  Feed feed{text, budget, where, grammar, nullptr};
  const std::vector<TSRange> ranges = grammar == Grammar::bash ? ranges_to_read(text) : std::vector<TSRange>();
  if (!ranges.empty()) ts_parser_set_included_ranges(parser, ranges.data(), static_cast<uint32_t>(ranges.size()));
  tree_.reset(ts_parser_parse_with_options(parser, nullptr, {&feed, Feed::read, TSInputEncodingUTF8, nullptr},
                                           {&feed, Feed::should_stop}));
  if (!ranges.empty()) ts_parser_set_included_ranges(parser, nullptr, 0);
  if (feed.failure) {
    ts_parser_reset(parser);
    std::rethrow_exception(feed.failure);
  }
}

}  // namespace argvet

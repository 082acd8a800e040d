#include "front/batch/baseline.hpp"

#include <algorithm>
#include <tuple>

#include <nlohmann/json.hpp>
#include "base/json/json.hpp"
#include "base/text.hpp"
#include "front/batch/in_order.hpp"
#include "front/batch/input/corpus.hpp"
#include "front/batch/input/json_line.hpp"
#include "front/common/command.hpp"
#include "front/common/io.hpp"

namespace argvet {
namespace {

struct Result {
  std::uint64_t key = 0;
  PastResult outcome;
  std::string problem;
};

Result result_in(const Chunk& chunk, const Record& encoded) {
  if (encoded.line == 0) throw UsageError(concat({chunk.file, ": ", encoded.problem}));
  const JsonLine line = decode_json_line(encoded.command);
  std::string_view problem = encoded.problem.empty() ? line.record.problem : encoded.problem;
  if (problem.empty() && line.has_command && line.verdict) {
    return {key_of(line.record), outcome_of(*line.verdict, line.findings)};
  }
  if (problem.empty()) problem = R"(a baseline needs "command" and "verdict", as --format jsonl writes them)";
  const std::string message = concat({place_of(chunk.file, encoded.line), ": ", problem});
  // A corpus given in place of a result file would repeat this on every line.
  if (encoded.line == 1 && line.has_command && line.record.problem.empty()) throw UsageError(message);
  return {.problem = message};
}

std::vector<Result> results_in(const Chunk& chunk) {
  std::vector<Result> results;
  results.reserve(chunk.records.size());
  for (const Record& record : chunk.records) results.push_back(result_in(chunk, record));
  return results;
}

}  // namespace

std::uint64_t key_of(const Record& record) {
  return std::hash<std::string>()(dump_ascii(record.cwd) + dump_ascii(record.command));
}

Baseline::Baseline(const std::string& path, std::size_t threads) {
  Corpus file({{path, InputFormat::jsonl}});
  const auto keep = [&](std::vector<Result>& results) {
    for (Result& result : results) {
      if (!result.problem.empty()) {
        complain(result.problem);
        ++broken_lines_;
      } else if (result.outcome.verdict == Verdict::allow) {
        allowed_.push_back(result.key);
      } else {
        flagged_.emplace_back(result.key, &*outcomes_.insert(std::move(result.outcome)).first);
      }
    }
  };
  InOrder<Chunk, std::vector<Result>>([&] { return file.next(); }, results_in, keep).run(threads);
  if (allowed_.empty() && flagged_.empty()) throw UsageError(path + ": holds no results of batch --format jsonl");
  std::sort(allowed_.begin(), allowed_.end());
  std::sort(flagged_.begin(), flagged_.end(), [](const auto& left, const auto& right) {
    return std::tie(left.first, *right.second) < std::tie(right.first, *left.second);
  });
}

const PastResult* Baseline::find(const Record& record) const {
  const std::uint64_t key = key_of(record);
  const auto flagged =
      std::partition_point(flagged_.begin(), flagged_.end(), [&](const auto& each) { return each.first < key; });
  if (flagged != flagged_.end() && flagged->first == key) return flagged->second;
  return std::binary_search(allowed_.begin(), allowed_.end(), key) ? &allow_ : nullptr;
}

}  // namespace argvet

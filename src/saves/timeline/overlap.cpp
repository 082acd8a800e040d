#include "saves/timeline/overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/text.hpp"

namespace argvet::saves {
namespace {

/// The hashes of a line's words.
using Line = std::vector<std::uint64_t>;

/// How often each hash is there.
class Bag {
 public:
  void add(std::uint64_t hash) { ++counts_[hash]; }
  bool take(std::uint64_t hash) {
    const auto found = counts_.find(hash);
    return found != counts_.end() && found->second-- > 0;
  }

 private:
  std::unordered_map<std::uint64_t, std::ptrdiff_t> counts_;
};

std::uint64_t paired(std::uint64_t first, std::uint64_t second) { return first * 0x9e3779b97f4a7c15 + second; }

std::uint64_t hash_of_line(const Line& line) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : line) hash = paired(hash, word);
  return hash;
}

std::vector<Line> lines_of(std::string_view bytes, bool is_binary) {
  constexpr std::size_t kBlockBytes = 128;
  std::vector<Line> lines;
  for (std::size_t start = 0; is_binary && start < bytes.size(); start += kBlockBytes)
    lines.push_back({hash_of(bytes.substr(start, kBlockBytes))});
  const auto is_in_word = [](char c) { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0x80; };
  for (const std::string_view text : Split(is_binary ? std::string_view() : bytes, '\n')) {
    Line line;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      for (end = start; end < text.size() && is_in_word(text[end]);) ++end;
      if (end > start) line.push_back(hash_of(text.substr(start, end - start)));
    }
    if (!line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

Bag bag_of(const std::vector<Line>& lines) {
  Bag bag;
  for (const Line& line : lines) bag.add(hash_of_line(line));
  return bag;
}

}  // namespace

Shortfall shortfall(std::string_view before, std::string_view after, std::string_view committed) {
  const bool is_binary = contains(before, '\0');
  const std::vector<Line> old_lines = lines_of(before, is_binary);
  const std::vector<Line> new_lines = lines_of(after, is_binary);
  const std::vector<Line> committed_lines = lines_of(committed, is_binary);

  // The words of the lines that are new, alone and in pairs, which a formatter leaves as they are.
  Bag words;
  Bag pairs;
  std::size_t new_words = 0;
  std::uint64_t previous = 0;
  Bag unchanged = bag_of(old_lines);
  Bag returned = bag_of(committed_lines);
  for (const Line& line : new_lines) {
    const bool is_committed = returned.take(hash_of_line(line));
    if (unchanged.take(hash_of_line(line)) || is_committed) continue;
    new_words += line.size();
    for (const std::uint64_t word : line) {
      words.add(word);
      pairs.add(word);
      pairs.add(paired(previous, word));
      previous = word;
    }
  }

  Shortfall result{.all = old_lines.size()};
  Bag left = bag_of(new_lines);
  Bag in_git = bag_of(committed_lines);
  std::size_t lost_words = 0;
  std::size_t found_words = 0;
  for (const Line& line : old_lines) {
    const bool is_work = !in_git.take(hash_of_line(line));
    result.work += is_work ? 1 : 0;
    if (left.take(hash_of_line(line))) continue;
    bool is_rewrapped = line.size() > 1 || pairs.take(line.front());
    for (std::size_t i = 1; i < line.size() && is_rewrapped; ++i)
      is_rewrapped = pairs.take(paired(line[i - 1], line[i]));
    if (is_rewrapped) continue;
    ++result.all_lost;
    result.work_lost += is_work ? 1 : 0;
    lost_words += line.size();
    for (const std::uint64_t word : line) found_words += words.take(word) ? 1 : 0;
  }
  result.is_reworded = 2 * found_words >= lost_words;
  result.has_shrunk = 2 * new_words < lost_words;
  return result;
}

}  // namespace argvet::saves

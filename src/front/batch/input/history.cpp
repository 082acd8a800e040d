#include <utility>

#include "base/text.hpp"
#include "front/batch/input/decoder.hpp"

namespace argvet {
namespace {

/// Ten digits since 2001; fewer are an ordinary comment.
constexpr std::size_t kLeastStampDigits = 9;

class LineDecoder : public Decoder {
 public:
  void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) override {
    if (!trim(text).empty()) records.push_back({number, std::string(text)});
  }
};

/// For formats in which a command may take several lines.
class JoiningDecoder : public Decoder {
 public:
  void finish(std::vector<Record>& records) override {
    Record record = std::exchange(open_, {});
    // Blank lines at the end are no part of it.
    const std::size_t last = record.command.find_last_not_of(" \t\n");
    if (last != npos) record.command.resize(record.command.find('\n', last));
    if (!record.command.empty()) records.push_back(std::move(record));
  }

 protected:
  bool is_open() const { return !open_.command.empty(); }

  void join(std::string_view text, std::size_t number) {
    if (!is_open() && trim(text).empty()) return;
    if (!is_open()) open_.line = number;
    open_.command.append(text) += '\n';
  }

 private:
  Record open_;
};

class BashHistoryDecoder : public JoiningDecoder {
 public:
  void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) override {
    const bool stamp = is_bash_stamp(trim(text));
    stamped_ |= stamp;
    if (!stamp) join(text, number);
    if (stamp || !stamped_) finish(records);
  }

 private:
  bool stamped_ = false;
};

/// zsh writes some bytes as 0x83 and the byte with bit 5 flipped.
std::string unmetafied(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    plain += text[at] == '\x83' && at + 1 < text.size() ? static_cast<char>(text[++at] ^ 0x20) : text[at];
  }
  return plain;
}

class ZshHistoryDecoder : public JoiningDecoder {
 public:
  void add_line(std::string_view text, std::size_t number, std::vector<Record>& records) override {
    if (!is_open() && has_zsh_stamp(text)) text.remove_prefix(text.find(';') + 1);
    const bool goes_on = text.ends_with('\\');
    if (goes_on) text.remove_suffix(1);
    join(unmetafied(text), number);
    if (!goes_on) finish(records);
  }
};

}  // namespace

bool is_bash_stamp(std::string_view line) {
  return line.size() > kLeastStampDigits && line.starts_with('#') && is_digits(line.substr(1));
}

bool has_zsh_stamp(std::string_view line) {
  if (!line.starts_with(": ")) return false;
  const std::size_t colon = line.find(':', 2);
  const std::size_t end = line.find(';');
  return end != npos && colon < end && is_digits(line.substr(2, colon - 2)) &&
         is_digits(line.substr(colon + 1, end - colon - 1));
}

std::unique_ptr<Decoder> line_decoder() { return std::make_unique<LineDecoder>(); }
std::unique_ptr<Decoder> bash_history_decoder() { return std::make_unique<BashHistoryDecoder>(); }
std::unique_ptr<Decoder> zsh_history_decoder() { return std::make_unique<ZshHistoryDecoder>(); }

}  // namespace argvet

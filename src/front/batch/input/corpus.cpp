#include "front/batch/input/corpus.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <stdexcept>

#include "base/text.hpp"

namespace argvet {
namespace {

/// A few milliseconds of work: locks cost nothing, and no thread is left alone with much at the end.
constexpr std::size_t kChunkRecords = 128;

}  // namespace

void Corpus::open(const InputFile& file) {
  reader_.emplace(file.path);
  format_ = file.format == InputFormat::automatic ? detect_format(file.path, reader_->head()) : file.format;
  if (format_ == InputFormat::nul) reader_->split_at('\0');
  if (file.format == InputFormat::transcript) refuse_other_formats(reader_->head());
  decoder_ = decoder_for(format_, file.path, seen_calls_);
}

bool Corpus::fill(Chunk& chunk) {
  chunk.encoded = format_ == InputFormat::jsonl;
  chunk.records.reserve(kChunkRecords);
  while (const auto line = reader_->next()) {
    chunk.bytes += reader_->take_progress();
    if (line->too_long) {
      const std::string limit = std::to_string(LineReader::kMostLineBytes >> 20);
      chunk.records.push_back({.line = line->number, .problem = concat({"longer than ", limit, " MiB"})});
    } else {
      decoder_->add_line(line->text, line->number, chunk.records);
    }
    if (chunk.records.size() >= kChunkRecords || (!chunk.records.empty() && !reader_->has_line())) return true;
  }
  decoder_->finish(chunk.records);
  return false;
}

std::optional<Chunk> Corpus::next() {
  if (current_ == files_.size()) return std::nullopt;
  const InputFile& file = files_[current_];
  Chunk chunk{.file = file.path == "-" ? "(standard input)" : file.path};
  try {
    if (!reader_) open(file);
    if (fill(chunk)) return chunk;
  } catch (const std::runtime_error& error) {
    chunk.records.push_back({.problem = error.what()});
  }
  reader_.reset();
  ++current_;
  return chunk;
}

std::size_t Corpus::total_bytes() const {
  std::size_t total = 0;
  for (const InputFile& file : files_) {
    struct stat status {};
    if ((file.path == "-" ? fstat(STDIN_FILENO, &status) : stat(file.path.c_str(), &status)) != 0) continue;
    if (!S_ISREG(status.st_mode)) return 0;
    total += static_cast<std::size_t>(status.st_size);
  }
  return total;
}

std::string place_of(std::string_view file, std::size_t line) {
  return line == 0 ? std::string(file) : concat({file, ":", std::to_string(line)});
}

}  // namespace argvet

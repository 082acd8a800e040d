#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "front/batch/input/decoder.hpp"

namespace argvet {

enum class InputFormat { automatic, jsonl, lines, nul, bash_history, zsh_history, transcript };

/// In the order of the enumeration.
inline constexpr std::string_view kInputFormatNames[] = {"auto",         "jsonl",       "lines",     "nul",
                                                         "bash-history", "zsh-history", "transcript"};

/// Throws std::runtime_error, with the cause, if a file that starts with `head` cannot be read as lines.
void refuse_other_formats(std::string_view head);

/// Tells a file's format from its name and its first bytes. Throws std::runtime_error for one that is no corpus.
InputFormat detect_format(std::string_view path, std::string_view head);

std::unique_ptr<Decoder> decoder_for(InputFormat format, const std::string& path, SeenCalls& seen);

}  // namespace argvet

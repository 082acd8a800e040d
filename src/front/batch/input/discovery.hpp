#pragma once

#include <string>
#include <vector>

#include "base/request.hpp"
#include "front/batch/input/corpus.hpp"

// Both functions return false after complaining of a folder that they cannot read, or that holds nothing to read.
namespace argvet {

/// Adds the file at `path`, or the corpus files below it.
bool add_input(const std::string& path, InputFormat format, std::vector<InputFile>& files);

/// Adds the transcripts of the user's agents.
bool add_transcripts(const Environment& environment, std::vector<InputFile>& files);

}  // namespace argvet

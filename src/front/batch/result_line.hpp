#pragma once

#include <string>

#include "front/batch/judge.hpp"

namespace argvet {

/// Appends one line of `--format jsonl`: the report, then the record's own fields, so that it is a record again.
void append_result_line(std::string& out, const Judged& item);

}  // namespace argvet

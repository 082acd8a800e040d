#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/process_table.hpp"
#include "saves/store/records.hpp"

namespace argvet::saves {

/// The other processes that have files open for writing. They are listed at the first question.
class Writers {
 public:
  /// One that writes to the file, or to any part of the database, as "python3 (process 12)". Else empty.
  std::string of(const std::string& path, bool is_database);

 private:
  std::optional<std::vector<OpenFile>> files_;
};

}  // namespace argvet::saves

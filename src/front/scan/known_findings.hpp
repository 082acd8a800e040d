#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "engine/report.hpp"

namespace argvet {

/// A digest of the finding's rule and of the text of its lines. It stays the same when other lines change.
std::string fingerprint_of(const Finding& finding, std::string_view file);

/// The baseline of `scan`: the findings in an earlier JSON report.
class KnownFindings {
 public:
  KnownFindings() = default;
  /// The files that it names are relative to `directory`. Throws UsageError or std::system_error.
  KnownFindings(const std::string& path, std::string_view directory);

  /// Whether the finding is known. Each entry answers for one, so a further copy of a known line is new.
  bool take(const std::string& absolute_path, const std::string& fingerprint);

 private:
  std::map<std::pair<std::string, std::string>, std::size_t> counts_;
};

}  // namespace argvet

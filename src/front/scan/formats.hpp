#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/report.hpp"
#include "front/common/terminal.hpp"
#include "rules/registry.hpp"

namespace argvet {

struct ScannedFile {
  std::string path;
  std::string text;
  std::vector<Finding> findings;
};

/// "warning" for what may run, "error" for what is stopped.
constexpr std::string_view severity_of(Verdict verdict) { return stops(verdict) ? "error" : "warning"; }

/// The why and the successor.
std::string message_of(const Finding& finding);

/// "file:line:column: severity: message [rule]", a line for each finding.
std::string as_text(const ScannedFile& file, const Palette& palette);

/// One report, whose findings also name their file. `problems` are its notes.
std::string as_json(std::span<const ScannedFile> files, const std::vector<std::string>& problems);

std::string as_sarif(std::span<const ScannedFile> files, const std::vector<std::string>& problems,
                     const Registry& registry);

}  // namespace argvet

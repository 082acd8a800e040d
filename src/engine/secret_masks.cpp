#include "engine/secret_masks.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "evidence/secrets/files.hpp"
#include "evidence/secrets/values.hpp"

namespace argvet {
namespace {

constexpr std::string_view kMask = "REDACTED";

/// The shell may take a value apart at blanks, quotes and its own signs, so each piece is masked. Longest first.
std::vector<std::string_view> sourced_pieces(evidence::Inspector& inspector) {
  std::set<std::string_view> texts;
  for (const evidence::SourcedSecrets& file : evidence::sourced_secrets(inspector))
    texts.insert(file.text.value_or(""));
  std::set<std::string_view> pieces;
  for (const std::string_view text : texts) {
    for (const evidence::Secret& secret : evidence::secrets_in(text)) {
      for (std::string_view rest = secret.value; !rest.empty();) {
        const std::string_view piece = rest.substr(0, rest.find_first_of(" \t'\"\\`$;&|<>()"));
        if (!piece.empty()) pieces.insert(piece);
        rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
      }
    }
  }
  std::vector<std::string_view> sorted(pieces.begin(), pieces.end());
  std::ranges::stable_sort(sorted, std::greater{}, &std::string_view::size);
  return sorted;
}

}  // namespace

void mask_secrets(evidence::Inspector& inspector, Report& report) {
  if (report.findings.empty() && !report.commands) return;
  const std::vector<std::string_view> pieces = sourced_pieces(inspector);
  const auto mask = [&](std::string& text) {
    for (const std::string_view piece : pieces) {
      for (std::size_t at = 0; (at = evidence::find_secret(text, piece, at)) != npos; at += kMask.size())
        text.replace(at, piece.size(), kMask);
    }
  };
  const auto mask_command = [&](FoundCommand& command) {
    std::ranges::for_each(command.argv, mask);
    std::ranges::for_each(command.via, mask);
  };
  for (Finding& finding : report.findings) {
    mask(finding.why);
    mask(finding.successor);
    mask_command(finding.command);
  }
  if (report.commands) std::ranges::for_each(*report.commands, mask_command);
}

}  // namespace argvet

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/process_table.hpp"
#include "evidence/inspector.hpp"

// Which running processes a command would signal.
namespace argvet::evidence {

struct Victim {
  enum class Relation : std::uint8_t {
    /// This user's, and running from this working tree.
    ours,
    /// The agent, or something that started it.
    agent,
    /// A browser, an editor or the like.
    application,
    other_user,
    elsewhere,
  };

  RunningProcess process;
  Relation relation = Relation::elsewhere;
};

struct Victims {
  std::vector<Victim> victims;
  /// A name such as `node` that is enough for a match, whatever runs now. Empty if the search is narrower.
  std::string common_name;
};

/// What the first invocation finds, as the others filter it in turn. Nothing if that cannot be told.
std::optional<Victims> found_by(Inspector& inspector, std::span<const Invocation* const> pipeline);

/// The agent, or what started it, if that has one of the ids.
std::optional<RunningProcess> agent_among(Inspector& inspector, std::span<const std::int64_t> ids);

}  // namespace argvet::evidence

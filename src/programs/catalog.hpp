#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "programs/program.hpp"

// The tables of programs, one for each file in this folder.
namespace argvet {

struct ProgramTable {
  struct Name {
    std::uint16_t hash = 0;
    std::uint8_t row = 0;
  };

  std::span<const Program> programs;
  std::span<const Name> names;
};

/// Hashes the names at compile time, or every run of the hook would have to.
template <const auto& Programs>
ProgramTable table_of() {
  static_assert(std::size(Programs) <= 256);
  static constexpr auto kEachName = [](auto visit) {
    for (std::size_t row = 0; row < std::size(Programs); ++row) {
      for (const std::string_view name : Split(Programs[row].names, '|')) visit(name, static_cast<std::uint8_t>(row));
    }
  };
  static constexpr std::size_t kCount = [] {
    std::size_t count = 0;
    kEachName([&](std::string_view, std::uint8_t) { ++count; });
    return count;
  }();
  static constexpr auto kNames = [] {
    std::array<ProgramTable::Name, kCount> names;
    std::size_t next = 0;
    kEachName([&](std::string_view name, std::uint8_t row) {
      names[next++] = {static_cast<std::uint16_t>(hash_of(name)), row};
    });
    return names;
  }();
  return {Programs, kNames};
}

ProgramTable launcher_programs();
ProgramTable shell_programs();
ProgramTable interpreter_programs();
ProgramTable evaluator_programs();
ProgramTable runner_programs();
ProgramTable iterator_programs();
ProgramTable search_programs();
ProgramTable file_programs();
ProgramTable filter_programs();
ProgramTable transfer_programs();
ProgramTable writer_programs();
ProgramTable printer_programs();
ProgramTable cloud_programs();
ProgramTable hosting_programs();
ProgramTable system_programs();
ProgramTable database_programs();
ProgramTable container_programs();
ProgramTable git_programs();

}  // namespace argvet

#include "programs/catalog.hpp"

#include <array>
#include <cstdint>
#include <stdexcept>

namespace argvet {
namespace {

// clang-format off
constexpr std::array kTables{
    launcher_programs,
    shell_programs,
    interpreter_programs,
    evaluator_programs,
    runner_programs,
    iterator_programs,
    search_programs,
    file_programs,
    filter_programs,
    transfer_programs,
    writer_programs,
    printer_programs,
    cloud_programs,
    hosting_programs,
    system_programs,
    database_programs,
    container_programs,
    git_programs,
};
// clang-format on

/// An open-addressed table of one page, since every run of the hook has to fill it.
class Catalog {
 public:
  Catalog() {
    std::size_t count = 0;
    for (std::size_t table = 0; table < kTables.size(); ++table) {
      for (const ProgramTable::Name name : kTables[table]().names) {
        if (++count == kSlots) throw std::logic_error("the catalog of programs is full");
        std::size_t slot = name.hash % kSlots;
        while (slots_[slot].table != 0) slot = (slot + 1) % kSlots;
        slots_[slot] = {static_cast<std::uint8_t>(table + 1), name.row};
      }
    }
  }

  const Program* find(std::string_view name) const {
    for (std::size_t slot = hash_of(name) % kSlots; slots_[slot].table != 0; slot = (slot + 1) % kSlots) {
      const Program& program = kTables[slots_[slot].table - 1]().programs[slots_[slot].row];
      if (is_one_of(name, program.names)) return &program;
    }
    return nullptr;
  }

 private:
  struct Slot {
    /// Counts from 1.
    std::uint8_t table = 0;
    std::uint8_t row = 0;
  };

  static constexpr std::size_t kSlots = 2048;

  std::array<Slot, kSlots> slots_{};
};

}  // namespace

const Program* find_program(std::string_view name) {
  static const Catalog catalog;
  if (const Program* program = catalog.find(name)) return program;
  if (name.starts_with("mkfs.") || name.starts_with("newfs_")) return catalog.find("mkfs");
  if (name.ends_with(".exe")) return catalog.find(name.substr(0, name.size() - 4));
  const std::string_view unversioned = name.substr(0, name.find_last_not_of("0123456789.-") + 1);
  return unversioned.size() < name.size() && unversioned.size() > 2 ? catalog.find(unversioned) : nullptr;
}

}  // namespace argvet

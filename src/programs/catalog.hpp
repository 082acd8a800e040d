#pragma once

#include <span>

#include "programs/program.hpp"

// The tables of programs, one for each file in this folder.
namespace argvet {

std::span<const Program> launcher_programs();
std::span<const Program> shell_programs();
std::span<const Program> interpreter_programs();
std::span<const Program> evaluator_programs();
std::span<const Program> runner_programs();
std::span<const Program> iterator_programs();
std::span<const Program> search_programs();
std::span<const Program> file_programs();
std::span<const Program> filter_programs();
std::span<const Program> transfer_programs();
std::span<const Program> writer_programs();
std::span<const Program> printer_programs();
std::span<const Program> cloud_programs();
std::span<const Program> hosting_programs();
std::span<const Program> system_programs();
std::span<const Program> database_programs();
std::span<const Program> container_programs();
std::span<const Program> git_programs();

}  // namespace argvet

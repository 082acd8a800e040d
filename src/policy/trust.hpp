#pragma once

#include <span>
#include <string>

#include "base/request.hpp"
#include "policy/loosening.hpp"

// What the user has let each project's file loosen. A record holds for exactly those loosenings, in that file.
namespace argvet {

bool is_trusted(const Environment& environment, const std::string& project_file, std::span<const Loosening> loosenings);

/// Throws std::system_error.
void record_trust(const Environment& environment, const std::string& project_file,
                  std::span<const Loosening> loosenings);

/// Returns whether there was a record.
bool revoke_trust(const Environment& environment, const std::string& project_file);

}  // namespace argvet

#pragma once

#include <string_view>

#include "base/request.hpp"

// What can be thrown away, judging by names alone.
namespace argvet::evidence {

/// Whether some component of `path` is a name that only caches use, such as `node_modules`.
bool is_cache(std::string_view path);
/// The same for an absolute path. A folder that holds home or the starting directory is no cache, whatever its name.
bool is_cache_elsewhere(std::string_view path, const Environment& environment);

/// Whether the file is by its name a `.env`, a key or a database, which no one can write again from memory.
bool is_precious(std::string_view path);

/// Whether only a tool ever makes a file or folder of this name.
bool is_litter(std::string_view name);

/// Whether some component of the relative `path` is a name that builds use.
bool is_build_output(std::string_view path);

/// Whether a file or folder of this name is build output, given that git ignores it. An ignored `.env`, database or
/// folder of results is not.
bool is_output_name(std::string_view name);

}  // namespace argvet::evidence

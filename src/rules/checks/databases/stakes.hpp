#pragma once

#include <string_view>

#include "rules/scene.hpp"

// How much there is to lose in a database.
namespace argvet {

/// The database that a client is started on, out of a URL too. Empty if the line does not say.
std::string_view database_of(const Invocation& client);

/// The most that a loss in the database `name` deserves: nothing if the line made it before the invocation
/// at `index`, and a warning if it is named for tests or scratch work.
Verdict stake_in(Scene& scene, std::string_view name, int index);

/// Likewise for a table, by its name alone.
Verdict stake_in_table(std::string_view name);

/// Whether the file database of the invocation at `index` holds nothing that lasts. One that does not exist yet
/// counts only if the statements set it up, since anything else shows that another file was meant.
bool has_scratch_file(Scene& scene, int index, bool sets_up);

}  // namespace argvet

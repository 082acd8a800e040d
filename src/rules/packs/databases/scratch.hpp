#pragma once

#include <string_view>

#include "rules/context.hpp"

// Databases and tables that hold only scratch data.
namespace argvet {

/// The database that a connection URL names.
std::string_view database_in_address(std::string_view address);

/// The database that a client is started on, out of a URL too. Empty if the line does not say.
std::string_view database_of(const Invocation& client);

/// The strictest verdict for a loss in the database `name`: allow if the line made it before the invocation
/// at `index`, and a warning if it is named for tests or scratch work.
Verdict ceiling_for_database(const RuleContext& context, std::string_view name, int index);

/// Likewise for a table, by its name alone.
Verdict ceiling_for_table(std::string_view name);

/// Whether the file database of the invocation at `index` holds nothing that lasts. One that does not exist yet
/// counts only if the statements set it up, since anything else shows that another file was meant.
bool has_scratch_file(const RuleContext& context, int index, bool sets_up);

}  // namespace argvet

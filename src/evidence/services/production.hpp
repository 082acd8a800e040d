#pragma once

#include <string>
#include <string_view>

#include "evidence/inspector.hpp"

namespace argvet::evidence {

/// The part of a name, a path or an address that says "production": `prod` in `db.prod.example`. Empty for `products`,
/// `pre-prod` or `prod_copy`.
std::string_view production_word(std::string_view text);

/// The connection, context or profile that is named for production, of the invocation at `index` or of one that
/// launches it. Null if there is none.
const Word* production_target(Inspector& inspector, int index);

/// The cluster or endpoint on this machine, such as kind or LocalStack, that the invocation at `index` acts on. Empty
/// if it may act on anything else.
std::string local_target(Inspector& inspector, int index);

/// A sentence that shows the target, without a password that it may hold.
std::string production_note(const Word& target);

}  // namespace argvet::evidence

#pragma once

#include "rules/context.hpp"

namespace argvet {

/// Whether the effect may reach an `.env` file, a private key or a file of credentials. Names decide, but a `.pem` or
/// `.key` file that the workspace can read is judged by what it holds.
bool reaches_secret(const RuleContext& context, const Effect& effect);

}  // namespace argvet

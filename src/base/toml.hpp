#pragma once

// toml++, set up the same way for all its users.
//
// Its parser asserts things that bad input makes false, just before it reports that input. So assertions must neither
// abort nor, as they do with NDEBUG, become assumptions for the optimiser.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

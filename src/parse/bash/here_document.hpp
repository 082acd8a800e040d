#pragma once

#include "parse/bash/reader.hpp"

namespace argvet::syntax {

/// Notes that the body of `redirect`, whose target is still the delimiter, follows the next newline.
void expect_body(Reader& reader, Redirect& redirect, bool strips_tabs);

/// With `reader` just after a newline: reads each pending body through its delimiter, or to the end of the text.
void read_pending_bodies(Reader& reader, bool in_substitution);

}  // namespace argvet::syntax

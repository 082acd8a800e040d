#pragma once

#include "rules/scene.hpp"

namespace argvet {

/// Drops each match that one of the configuration's exceptions certainly covers, and says so in a note.
void drop_excepted(Scene& scene);

}  // namespace argvet

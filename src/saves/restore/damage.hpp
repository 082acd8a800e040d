#pragma once

#include <string_view>

namespace argvet::saves {

/// What a change did to a file's lines, from harmless to grave.
enum class Damage { only_added, rearranged, some_lost, half_lost };

Damage damage_between(std::string_view before, std::string_view after);

}  // namespace argvet::saves

# argvet_embed(<target> <file> <constant>) lets <target> include <file>, a path under src/, with the extension .hpp. That
# header defines the file's text as the string_view <constant>.
function(argvet_embed target file constant)
  set(source "${PROJECT_SOURCE_DIR}/src/${file}")
  file(READ "${source}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  cmake_path(REPLACE_EXTENSION file hpp OUTPUT_VARIABLE header)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/embedded/${header}" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace argvet {
inline constexpr std::string_view @constant@ = R"embedded(@text@)embedded";
}
]])
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/embedded")
endfunction()

# argvet_name_tables(<target> <file> <header>) turns <file>, a JSON object under src/ whose members each have an array
# "names", into one constant array for each. "home_caches" becomes classes::kHomeCaches in <header>.
function(argvet_name_tables target file header)
  set(source "${PROJECT_SOURCE_DIR}/src/${file}")
  file(READ "${source}" json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  string(JSON count LENGTH "${json}")
  math(EXPR last "${count} - 1")
  set(tables "")
  foreach(index RANGE ${last})
    string(JSON key MEMBER "${json}" ${index})
    string(JSON names GET "${json}" ${key} names)
    string(REGEX REPLACE "^\\[(.*)\\]$" "{\\1}" names "${names}")
    string(REPLACE "_" ";" words "${key}")
    set(constant k)
    foreach(word IN LISTS words)
      string(SUBSTRING ${word} 0 1 first)
      string(SUBSTRING ${word} 1 -1 rest)
      string(TOUPPER ${first} first)
      string(APPEND constant ${first}${rest})
    endforeach()
    string(APPEND tables "inline constexpr std::string_view ${constant}[] = ${names};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/tables/${header}" @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace argvet::classes {
@tables@}
]])
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/tables")
endfunction()

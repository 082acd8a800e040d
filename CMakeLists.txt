cmake_minimum_required(VERSION 3.25)
project(argvet VERSION 0.3.0 DESCRIPTION "Reads a coding agent's shell command before it runs" LANGUAGES C CXX)

include(cmake/options.cmake)
include(cmake/layer.cmake)
include(cmake/embed.cmake)
include(cmake/tables.cmake)
include(cmake/generator.cmake)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(Threads REQUIRED)
# Only the headers of these two are wanted, and a CMake package may name a shared library.
find_path(ARGVET_TOMLPLUSPLUS_INCLUDE toml++/toml.h REQUIRED)
# For SHA-256, which macOS has in its system library.
add_library(argvet_libmd INTERFACE)
if(NOT APPLE)
  find_library(ARGVET_LIBMD libmd.a REQUIRED)
  target_link_libraries(argvet_libmd INTERFACE "${ARGVET_LIBMD}")
endif()
# For the store of saved work.
find_library(ARGVET_LIBSQLITE NAMES libsqlite3.a sqlite3 REQUIRED)
find_path(ARGVET_SQLITE_INCLUDE sqlite3.h REQUIRED)
find_path(ARGVET_XXHASH_INCLUDE xxhash.h REQUIRED)

add_subdirectory(third_party)
add_subdirectory(src)
add_subdirectory(packaging)

if(ARGVET_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()

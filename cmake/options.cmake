option(ARGVET_TESTS "Build the tests" OFF)
option(ARGVET_WERROR "Treat compiler warnings as errors" OFF)
set(ARGVET_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
include(CMakeDependentOption)
# Loading libstdc++ dynamically takes longer than judging a command.
cmake_dependent_option(ARGVET_STATIC "Link the program statically" ON "LINUX;NOT ARGVET_SANITIZE" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# -O3 makes the program larger, and the hook pays for each page that it touches.
add_compile_options("$<$<CONFIG:Release>:-O2;-ffunction-sections;-fdata-sections>")

# Tables name only the fields that differ from their defaults.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports an overlap in `"text" + std::string` (GCC bug 105329).
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
  # When it optimises, it also takes an empty std::optional's value for used (GCC bug 80635).
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-Wno-maybe-uninitialized>")
endif()
if(ARGVET_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>")
endif()
if(ARGVET_SANITIZE)
  add_compile_options(-fsanitize=${ARGVET_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${ARGVET_SANITIZE})
endif()

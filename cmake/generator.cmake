set(ARGVET_HOST_BUILD "" CACHE PATH "When cross-compiling, a native build folder whose generators are used")

# argvet_generator(<name> <library> <source>...) adds a program that runs during the build. A cross build cannot run
# what it compiles, so it takes the program from a native build.
function(argvet_generator name library)
  if(NOT CMAKE_CROSSCOMPILING)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ${library})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/generators" UNITY_BUILD ON)
    # Each runs for a moment, so optimising it costs more time than it saves.
    target_compile_options(${name} PRIVATE -O0)
    return()
  endif()
  set(program "${ARGVET_HOST_BUILD}/generators/${name}")
  if(NOT EXISTS "${program}")
    message(FATAL_ERROR "${program} is missing. Build argvet natively, and set ARGVET_HOST_BUILD to that build's folder.")
  endif()
  add_executable(${name} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${program}")
endfunction()

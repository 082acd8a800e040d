find_package(doctest 2.4 REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_library(argvet_test_main OBJECT support/main.cpp)
target_link_libraries(argvet_test_main PUBLIC doctest::doctest)

# Each top folder with *_test.cpp files is one doctest program, which links the layer of its name. A rule shows only in a
# report, so the tests of rules get the engine.
set(library_for_rules argvet_engine)
set(library_for_git argvet_workspace)
set(library_for_fuzz argvet_fuzz_targets)
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*_test.cpp")
foreach(source IN LISTS unit_tests)
  string(REGEX MATCH "^[^/]+" folder "${source}")
  set(name ${folder}_test)
  if(NOT TARGET ${name})
    if(NOT DEFINED library_for_${folder})
      set(library_for_${folder} argvet_${folder})
    endif()
    add_executable(${name})
    target_link_libraries(${name} PRIVATE argvet_test_main ${library_for_${folder}})
    target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_definitions(${name} PRIVATE ARGVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimising assertions costs more time than it saves.
    target_compile_options(${name} PRIVATE -O0)
    add_test(NAME ${folder} COMMAND ${name})
  endif()
  target_sources(${name} PRIVATE ${source})
  argvet_compile_by_folder(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
endforeach()

# The test of the installed library builds this too. Here it gets the compiler's warnings and clang-tidy's.
add_library(library_consumer OBJECT packaging/consumer/main.cpp)
target_link_libraries(library_consumer PRIVATE argvet::argvet)

# Each test_*.py file drives the built program from outside.
file(GLOB_RECURSE program_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "test_*.py")
foreach(script IN LISTS program_tests)
  add_test(NAME ${script} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${script} PROPERTIES ENVIRONMENT
    "ARGVET=$<TARGET_FILE:argvet>;ARGVET_SANITIZE=${ARGVET_SANITIZE};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support")
endforeach()

# Opt-in, since it needs root and downloads ten agent clients.
set(ARGVET_CLIENTS "/opt/argvet-clients" CACHE PATH "Where the real-hosts target installs the agent clients")
add_custom_target(real-hosts USES_TERMINAL
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/real_hosts/run.py"
          --argvet $<TARGET_FILE:argvet> --clients "${ARGVET_CLIENTS}")

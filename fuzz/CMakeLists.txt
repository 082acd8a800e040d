# The targets are plain functions, so that the tests can replay kept inputs with any compiler.
add_library(argvet_fuzz_targets STATIC targets.cpp entry.cpp)
target_include_directories(argvet_fuzz_targets PUBLIC .)
target_link_libraries(argvet_fuzz_targets PUBLIC argvet_front)

if(ARGVET_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(argvet_fuzz entry.cpp)
  target_link_libraries(argvet_fuzz PRIVATE argvet_fuzz_targets)
  target_link_options(argvet_fuzz PRIVATE -fsanitize=fuzzer)
endif()

# argvet_layer(<folder> <library>...) makes the sources under src/<folder> one library, argvet_<folder>, that may use
# the libraries named after it.
function(argvet_layer folder)
  string(REPLACE "/" "_" name "argvet_${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  if(NOT sources)
    set(sources "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
    file(TOUCH ${sources})
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

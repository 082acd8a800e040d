# argvet_layer(<folder> <library>...) makes the sources under src/<folder> one library, argvet_<folder>, that may use
# the libraries named after it. A folder within it that is a layer already stays its own.
function(argvet_layer folder)
  string(REPLACE "/" "_" name "argvet_${folder}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  get_property(taken GLOBAL PROPERTY argvet_layer_sources)
  list(REMOVE_ITEM sources ${taken})
  set_property(GLOBAL APPEND PROPERTY argvet_layer_sources ${sources})
  add_library(${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY ARGVET_LAYERS ${name})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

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
  argvet_compile_by_folder(${name} ${sources})
endfunction()

# argvet_compile_by_folder(<target> <source>...) makes each folder's sources one translation unit, since most of a
# file's compile time goes to the standard headers. Names that are private to a file must differ within its folder.
function(argvet_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

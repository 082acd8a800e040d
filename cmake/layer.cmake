# argvet_layer(<folder> <library>...) makes the sources under src/<folder> one library, argvet_<folder>, that may use
# the libraries named after it. A folder within it that is a layer already stays its own.
# The library is one translation unit, since most of a file's compile time goes to headers and their templates. So names
# that are private to a file must differ within the unit.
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
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
endfunction()

# argvet_unit(<name> <folder>...) takes folders under src/ out of their layer's translation unit, into one of their own.
function(argvet_unit name)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# argvet_optimise_less(<target>...) is for code that runs once for a call, or that waits for the disk.
function(argvet_optimise_less)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-O1>")
  endforeach()
endfunction()

# argvet_compile_by_folder(<target> <source>...) makes each folder's sources one translation unit.
function(argvet_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The component "program": what the tarball and the .deb hold.

file(GLOB manual_sources CONFIGURE_DEPENDS manual/*.cpp)
argvet_generator(argvet_manual argvet_front ${manual_sources})

# argvet_generated(<file> <kind> <folder>) fills in templates/<file>.in from the table of commands, and installs it.
function(argvet_generated file kind folder)
  configure_file(templates/${file}.in ${file}.in @ONLY)
  add_custom_command(OUTPUT ${file} COMMAND argvet_manual ${kind} ${file}.in > ${file}
                     DEPENDS argvet_manual "${CMAKE_CURRENT_BINARY_DIR}/${file}.in")
  add_custom_target(argvet_${kind}_file ALL DEPENDS ${file})
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${file}" DESTINATION "${folder}" COMPONENT program ${ARGN})
endfunction()

argvet_generated(argvet.1 man "${CMAKE_INSTALL_MANDIR}/man1")
argvet_generated(argvet.bash bash "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME argvet)
argvet_generated(argvet.zsh zsh "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" RENAME _argvet)
argvet_generated(argvet.fish fish "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

install(TARGETS argvet COMPONENT program)
install(FILES ../LICENSE ../NOTICES.md ../README.md ../CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY ../docs ../schemas TYPE DOC COMPONENT program)

# The component "library": the engine as one archive with one header, which needs no other package.

get_property(layers GLOBAL PROPERTY ARGVET_LAYERS)
list(REMOVE_ITEM layers argvet_front)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(argvet_library STATIC ${layers} $<TARGET_OBJECTS:argvet_tree_sitter>)
if(NOT APPLE)
  add_custom_command(OUTPUT sha2.o COMMAND "${CMAKE_AR}" x "${ARGVET_LIBMD}" sha2.o DEPENDS "${ARGVET_LIBMD}")
  target_sources(argvet_library PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/sha2.o")
endif()
add_library(argvet::argvet ALIAS argvet_library)
set_target_properties(argvet_library PROPERTIES OUTPUT_NAME argvet EXPORT_NAME argvet LINKER_LANGUAGE CXX)
target_compile_features(argvet_library INTERFACE cxx_std_17)
target_sources(argvet_library INTERFACE FILE_SET HEADERS BASE_DIRS ../include FILES ../include/argvet/argvet.hpp)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/argvet")
install(TARGETS argvet_library EXPORT argvet ARCHIVE COMPONENT library FILE_SET HEADERS COMPONENT library
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT argvet NAMESPACE argvet:: FILE argvet-config.cmake DESTINATION "${package_folder}" COMPONENT library)
write_basic_package_version_file(argvet-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/argvet-config-version.cmake" DESTINATION "${package_folder}" COMPONENT library)

# The packages.

set(CPACK_GENERATOR TGZ)
if(LINUX)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};argvet;program;/")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
string(REPLACE "Darwin" "macos" system "${CMAKE_SYSTEM_NAME}")
string(REPLACE "aarch64" "arm64" processor "${CMAKE_SYSTEM_PROCESSOR}")
string(TOLOWER "argvet-${PROJECT_VERSION}-${system}-${processor}" CPACK_PACKAGE_FILE_NAME)
if(CMAKE_CROSSCOMPILING)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE "${processor}")
endif()
set(CPACK_PACKAGE_CONTACT "The argvet authors")
set(CPACK_PACKAGE_DESCRIPTION "argvet stops a coding agent's destructive commands, tells the agent what to run
instead, and brings back lost work. It catches mistakes, and is not a sandbox.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
if(NOT ARGVET_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)

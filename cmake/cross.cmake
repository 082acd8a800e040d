# The toolchain file of scripts/cross-build. ARGVET_PLATFORM is linux-arm64, macos-arm64 or macos-x86_64, and
# ARGVET_SYSROOT is the folder that scripts/cross-libraries filled.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ARGVET_PLATFORM ARGVET_SYSROOT)

string(REGEX REPLACE ".*-" "" CMAKE_SYSTEM_PROCESSOR "${ARGVET_PLATFORM}")
if(ARGVET_PLATFORM STREQUAL "linux-arm64")
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
  set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
else()
  set(CMAKE_SYSTEM_NAME Darwin)
  set(CMAKE_C_COMPILER "${ARGVET_SYSROOT}/bin/cc")
  set(CMAKE_CXX_COMPILER "${ARGVET_SYSROOT}/bin/c++")
  set(CMAKE_AR "${ARGVET_SYSROOT}/bin/ar" CACHE FILEPATH "")
  set(CMAKE_RANLIB "${ARGVET_SYSROOT}/bin/ranlib" CACHE FILEPATH "")
  # Unless told otherwise, zig adds debug information and, without optimisation, checks for undefined behaviour.
  set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
  set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
  # zig strips as it links, and only a shared library needs Apple's install_name_tool.
  set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT "-s -Wl,-dead_strip")
  set(CMAKE_STRIP "" CACHE FILEPATH "")
  set(CMAKE_INSTALL_NAME_TOOL "" CACHE FILEPATH "")
endif()

set(CMAKE_FIND_ROOT_PATH "${ARGVET_SYSROOT}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

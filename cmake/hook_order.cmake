# argvet_order_functions(<target> <list>) puts the functions that the list names side by side in the program. Each
# 64 KiB of code that a process touches costs it a page fault, and those are most of the hook's time. A name that the
# program no longer has is passed over.
function(argvet_order_functions target list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
  file(STRINGS "${list}" entries REGEX "^[^#]")
  list(TRANSFORM entries REPLACE "^([^ ]+)\\.o$" "*libc.a:\\1.o(.text .text.*)")
  list(TRANSFORM entries REPLACE "^[^*].*" "*(.text.\\0 .text.startup.\\0)")
  list(JOIN entries "\n" sections)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}_order.ld")
  file(CONFIGURE OUTPUT "${script}" CONTENT "SECTIONS { .text.hook : {\n${sections}\n} } INSERT BEFORE .text;\n" @ONLY)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "LINKER:-T,${script}" ARGVET_LINKER_TAKES_ORDER)
  if(ARGVET_LINKER_TAKES_ORDER)
    target_link_options(${target} PRIVATE "LINKER:-T,${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()

# argvet_order_functions(<target> <list>) puts the functions that the list names side by side in the program. Each
# 64 KiB of code that a process touches costs it a page fault, and those are most of the hook's time. A name that the
# program no longer has is passed over.
function(argvet_order_functions target list)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${list}")
  file(STRINGS "${list}" entries REGEX "^[^#]")
  set(code "*crt1.o(.text)\n")
  set(constants "")
  foreach(entry IN LISTS entries)
    if(entry MATCHES "\\.o$")
      string(APPEND code "*libc.a:${entry}(.text .text.*)\n")
      string(APPEND constants "*libc.a:${entry}(.rodata .rodata.*)\n")
    else()
      string(APPEND code "*(.text.${entry} .text.startup.${entry})\n")
    endif()
  endforeach()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}_order.ld")
  file(CONFIGURE OUTPUT "${script}" CONTENT [[
SECTIONS { .text.hook : { @code@ } } INSERT BEFORE .text;
SECTIONS { .rodata.hook : { @constants@ } } INSERT BEFORE .rodata;
]] @ONLY)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "LINKER:-T,${script}" ARGVET_LINKER_TAKES_ORDER)
  if(ARGVET_LINKER_TAKES_ORDER)
    target_link_options(${target} PRIVATE "LINKER:-T,${script}")
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()

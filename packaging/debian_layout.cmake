# Run by CPack on the staged files: moves them to where Debian looks for them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(COPY_FILE "${share}/doc/argvet/LICENSE" "${share}/doc/argvet/copyright")
execute_process(COMMAND gzip -9 --no-name "${share}/man/man1/argvet.1" COMMAND_ERROR_IS_FATAL ANY)

# CPack runs this on the files of a package, between installing and packing them.
cmake_policy(VERSION 3.20)
set(root "${CPACK_TEMPORARY_DIRECTORY}")
set(prefix /usr/local)
if(CPACK_GENERATOR STREQUAL "DEB")
  set(prefix /usr)
  string(APPEND root "${prefix}")
  # Debian's zsh reads site-functions only under /usr/local.
  file(RENAME "${root}/share/zsh/site-functions" "${root}/share/zsh/vendor-completions")
  file(RENAME "${root}/share/doc/syclcheck/LICENSE" "${root}/share/doc/syclcheck/copyright")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/../server/systemd/Units.cmake")
syclcheck_write_units("${root}" "${prefix}/${CPACK_SYCLCHECK_BINDIR}")
# The folders were made under the packer's umask, and tar would hand that on to /usr/local/bin.
execute_process(COMMAND chmod -R go=u,go-w "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)

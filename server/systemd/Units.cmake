# Writes the system's and the user's unit under the prefix `root`, for a daemon that will lie in `bindir`.
function(syclcheck_write_units root bindir)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" bindir "${bindir}")
  string(REPLACE "%" "%%" bindir "${bindir}")
  foreach(kind system user)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${kind}.service.in"
                   "${root}/lib/systemd/${kind}/syclcheckd.service" @ONLY NO_SOURCE_PERMISSIONS)
  endforeach()
endfunction()

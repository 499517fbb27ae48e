# All that another project gets from FetchContent or add_subdirectory(): syclcheck_verify(), and no target, flag, test
# or install rule.
include("${CMAKE_CURRENT_LIST_DIR}/SyclCheck.cmake")
set_property(GLOBAL PROPERTY SYCLCHECK_BINARY_DIR "${CMAKE_CURRENT_BINARY_DIR}/cli")

# Sets `out` to the CLI, which it builds at its first call: while CMake configures, since that is when it first judges.
# The project's compiler and flags are what is in doubt, so this build sees neither, nor the variables that hold them.
function(_syclcheck_build_program out)
  get_property(folder GLOBAL PROPERTY SYCLCHECK_BINARY_DIR)
  get_property(failed GLOBAL PROPERTY SYCLCHECK_BUILD_FAILED)
  if("${failed}" STREQUAL "")
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH source)
    set(cmake env -i)
    foreach(name PATH LD_LIBRARY_PATH HOME TMPDIR CMAKE_BUILD_PARALLEL_LEVEL)
      if(DEFINED ENV{${name}})
        list(APPEND cmake "${name}=$ENV{${name}}")
      endif()
    endforeach()
    list(APPEND cmake "${CMAKE_COMMAND}")
    message(STATUS "syclcheck: none is installed, so it is built in ${folder}. The first time takes minutes.")
    execute_process(
      COMMAND ${cmake} -S "${source}" -B "${folder}" -G Ninja -DCMAKE_CXX_COMPILER=g++ ${SYCLCHECK_BUILD_OPTIONS}
      RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(NOT failed)
      execute_process(COMMAND ${cmake} --build "${folder}" --target syclcheck RESULT_VARIABLE failed
                      OUTPUT_VARIABLE log ERROR_VARIABLE log)
    endif()
    if(failed)
      message(WARNING "syclcheck: it could not be built. Install it, or what it needs: "
                      "${source}/scripts/install-packages build\n${log}")
    endif()
    set_property(GLOBAL PROPERTY SYCLCHECK_BUILD_FAILED "${failed}")
  endif()
  if(NOT failed)
    set(${out} "${folder}/bin/syclcheck" PARENT_SCOPE)
  endif()
endfunction()

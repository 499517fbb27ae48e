# What is installed beside the programs, and the packages that CPack makes of it all.
find_program(SYCLCHECK_PYTHON python3 REQUIRED)
set(data "${CMAKE_INSTALL_DATADIR}")
set(manual "${CMAKE_INSTALL_DOCDIR}")
set(made "${CMAKE_CURRENT_BINARY_DIR}")
set(generated "")

file(GLOB describe CONFIGURE_DEPENDS describe/*.py)
foreach(program syclcheck syclcheckd)
  set(files "${made}/${program}.1.gz" "${made}/${program}.bash" "${made}/_${program}" "${made}/${program}.fish")
  add_custom_command(
    OUTPUT ${files}
    COMMAND "${SYCLCHECK_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/describe" "$<TARGET_FILE:${program}>" "${made}"
    DEPENDS ${program} ${describe}
    COMMENT "Writing the man page and the completions of ${program}"
    VERBATIM)
  list(APPEND generated ${files})
  install(FILES "${made}/${program}.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  install(FILES "${made}/${program}.bash" DESTINATION "${data}/bash-completion/completions" RENAME ${program})
  install(FILES "${made}/_${program}" DESTINATION "${data}/zsh/site-functions")
  install(FILES "${made}/${program}.fish" DESTINATION "${data}/fish/vendor_completions.d")
endforeach()

install(DIRECTORY ../schemas DESTINATION "${data}/syclcheck")
install(FILES ../README.md ../ARCHITECTURE.md ../LICENSE DESTINATION "${manual}")
# The manual links to these as they lie in the repository.
install(DIRECTORY ../docs ../schemas DESTINATION "${manual}")
install(DIRECTORY ../cmake/example DESTINATION "${manual}/cmake" PATTERN "build*" EXCLUDE)
install(DIRECTORY ci DESTINATION "${manual}/packaging")
install(FILES ../server/syclcheckd.toml ../server/alerts.yml DESTINATION "${manual}/server")

find_program(SYCLCHECK_DPKG_QUERY dpkg-query)
if(SYCLCHECK_DPKG_QUERY)
  set(notices "${made}/third-party-notices.txt")
  add_custom_command(
    OUTPUT "${notices}"
    COMMAND "${SYCLCHECK_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/notices.py" "${notices}" ${third_party_files}
            "${SYCLCHECK_MITHRIL}" "${SYCLCHECK_CHART}"
    DEPENDS notices.py syclcheck syclcheckd
    COMMENT "Collecting the libraries' notices"
    VERBATIM)
  list(APPEND generated "${notices}")
  install(FILES "${notices}" DESTINATION "${manual}")
  include(Archives.cmake)
else()
  message(STATUS "Without dpkg-query the libraries' notices cannot be collected, so no packages are made")
endif()
add_custom_target(syclcheck_documents ALL DEPENDS ${generated} COMMENT "Making what is installed beside the programs")

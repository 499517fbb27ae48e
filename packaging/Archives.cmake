# Makes `cpack` give a .deb and a tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "syclcheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The syclcheck authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compatibility checker for SYCL, CUDA and HIP toolchains")
set(CPACK_PACKAGE_DESCRIPTION [[
syclcheck says whether a build will work and whether it will run, why one
failed, and what the smallest fix is. It comes with a CMake package, and with
syclcheckd, which serves the same verdicts and watches a fleet of machines.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Stage.cmake")
set(CPACK_SYCLCHECK_BINDIR "${CMAKE_INSTALL_BINDIR}")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libpq5)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/debian/postinst"
                                       "${CMAKE_CURRENT_LIST_DIR}/debian/prerm")
include(CPack)

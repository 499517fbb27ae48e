file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
foreach(name difference fleet matrix report request rules snapshot verdict)
  syclcheck_embed(source embedded_${name}_schema "${PROJECT_SOURCE_DIR}/schemas/${name}.schema.json")
  list(APPEND sources "${source}")
endforeach()
syclcheck_embed(openapi embedded_openapi "${PROJECT_SOURCE_DIR}/schemas/openapi.json")
syclcheck_embed(demonstration embedded_demonstration "${CMAKE_CURRENT_SOURCE_DIR}/fleet/demonstration.toml")

find_file(SYCLCHECK_MITHRIL mithril.js PATHS /usr/share/nodejs/mithril /usr/lib/nodejs/mithril)
find_file(SYCLCHECK_CHART chart.min.js PATHS /usr/share/javascript/chart.js)
if(NOT SYCLCHECK_MITHRIL OR NOT SYCLCHECK_CHART)
  message(FATAL_ERROR "Mithril or Chart.js was not found. scripts/install-packages installs what the build needs.")
endif()
file(GLOB pages CONFIGURE_DEPENDS dashboard/*.html dashboard/*.css dashboard/*.js dashboard/*.svg)
syclcheck_embed_by_name(dashboard embedded_dashboard_file ${pages} "${SYCLCHECK_MITHRIL}" "${SYCLCHECK_CHART}")

add_library(syclcheck_server STATIC ${sources} "${openapi}" "${demonstration}" ${dashboard})
syclcheck_unite(syclcheck_server)
# GCC takes an included source for a header, and objects to the private types in it.
set_source_files_properties(http/connections.cpp http/network.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(syclcheck_server PUBLIC syclcheck_knowledge)
target_compile_definitions(syclcheck_server PRIVATE SPDLOG_FMT_EXTERNAL)

add_executable(syclcheckd main.cpp)
target_link_libraries(syclcheckd PRIVATE syclcheck_server)
# With no symbol exported, a driver that the probe opens cannot bind to our copy of libstdc++.
target_link_options(syclcheckd PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS syclcheckd)
install(FILES syclcheckd.toml alerts.yml DESTINATION "${CMAKE_INSTALL_DATADIR}/syclcheck")
# A unit names its program by an absolute path, which is known only when it is installed: the last step fills it in.
foreach(kind system user)
  install(FILES systemd/${kind}.service.in DESTINATION lib/systemd/${kind} RENAME syclcheckd.service)
endforeach()
install(CODE "include([[${CMAKE_CURRENT_SOURCE_DIR}/systemd/Units.cmake]])
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
  get_filename_component(bindir [[${CMAKE_INSTALL_BINDIR}]] ABSOLUTE BASE_DIR \"\${prefix}\")
  syclcheck_write_units(\"\$ENV{DESTDIR}\${prefix}\" \"\${bindir}\")")

# Defines syclcheck_dependencies: the headers and static archives that the core needs. Nothing is linked dynamically
# but glibc, so that the CLI runs wherever it is copied and whatever LD_LIBRARY_PATH holds.
# third_party_files lists them, for their notices.
set(third_party_files "")
find_package(Threads REQUIRED)
add_library(syclcheck_dependencies INTERFACE)

# Only these headers are put on the include path, through links: the release build has a glibc of its own, and must not
# see the one in /usr/include.
set(linked_headers "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${linked_headers}")
target_include_directories(syclcheck_dependencies SYSTEM INTERFACE "${linked_headers}")
foreach(header boost/beast.hpp CLI/CLI.hpp fmt/format.h gelf.h libelf.h level_zero/ze_api.h nlohmann/json.hpp
               openssl/ssl.h postgresql/libpq-fe.h rapidjson/reader.h re2/re2.h spdlog/spdlog.h sqlite3.h
               toml++/toml.h valijson/validator.hpp zconf.h zlib.h zstd.h zstd_errors.h)
  string(MAKE_C_IDENTIFIER "SYCLCHECK_INCLUDE_${header}" variable)
  find_path(${variable} ${header})
  if(NOT ${variable})
    message(FATAL_ERROR "The header ${header} was not found. scripts/install-packages installs what the build needs.")
  endif()
  list(APPEND third_party_files "${${variable}}/${header}")
  string(REGEX MATCH "^[^/]+" top "${header}")
  file(CREATE_LINK "${${variable}}/${top}" "${linked_headers}/${top}" SYMBOLIC)
endforeach()

# Debian keeps two of OpenSSL's headers apart, by architecture.
find_path(SYCLCHECK_INCLUDE_opensslconf openssl/opensslconf.h REQUIRED
          HINTS "${SYCLCHECK_INCLUDE_openssl_ssl_h}/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")
file(MAKE_DIRECTORY "${linked_headers}-arch")
file(CREATE_LINK "${SYCLCHECK_INCLUDE_opensslconf}/openssl" "${linked_headers}-arch/openssl" SYMBOLIC)
target_include_directories(syclcheck_dependencies SYSTEM INTERFACE "${linked_headers}-arch")

foreach(library re2 sqlite3 ssl crypto elf z zstd)
  find_library(SYCLCHECK_ARCHIVE_${library} lib${library}.a)
  if(NOT SYCLCHECK_ARCHIVE_${library})
    message(FATAL_ERROR "lib${library}.a was not found. scripts/install-packages installs what the build needs.")
  endif()
  target_link_libraries(syclcheck_dependencies INTERFACE "${SYCLCHECK_ARCHIVE_${library}}")
  list(APPEND third_party_files "${SYCLCHECK_ARCHIVE_${library}}")
endforeach()

target_link_libraries(syclcheck_dependencies INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(syclcheck_dependencies INTERFACE VALIJSON_USE_EXCEPTIONS=1 FMT_HEADER_ONLY
                           BOOST_BEAST_USE_STD_STRING_VIEW OPENSSL_API_COMPAT=10100)

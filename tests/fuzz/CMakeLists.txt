# The unit tests run the targets too, so they are part of every build.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz-targets OBJECT ${sources})
syclcheck_unite(fuzz-targets)
target_link_libraries(fuzz-targets PUBLIC syclcheck_server)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz-targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endif()

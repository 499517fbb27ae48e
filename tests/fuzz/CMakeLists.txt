# The unit tests run the targets too, so they are part of every build.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz-targets OBJECT ${sources})
syclcheck_unite(fuzz-targets)
target_link_libraries(fuzz-targets PUBLIC syclcheck_server)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  # Comparisons of 64 bits are mostly UBSan's own checks of pointers, and tracing them takes most of a run's time.
  file(CONFIGURE OUTPUT untraced.cpp CONTENT [[
extern "C" void __wrap___sanitizer_cov_trace_cmp8() {}
extern "C" void __wrap___sanitizer_cov_trace_const_cmp8() {}
]])
  add_executable(fuzzer "${CMAKE_CURRENT_BINARY_DIR}/untraced.cpp")
  target_compile_options(fuzzer PRIVATE -fno-sanitize=all)
  target_link_options(fuzzer PRIVATE LINKER:--wrap=__sanitizer_cov_trace_cmp8,--wrap=__sanitizer_cov_trace_const_cmp8)
  target_link_libraries(fuzzer PRIVATE fuzz-targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endif()

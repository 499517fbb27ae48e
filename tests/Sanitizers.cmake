# For the presets `address` and `thread`.

# The sanitizers replace functions of the C and C++ libraries, which must be shared and must see those replacements.
set_property(TARGET syclcheck syclcheckd PROPERTY LINK_OPTIONS "")
set_property(TARGET syclcheck_core PROPERTY INTERFACE_LINK_OPTIONS "")

# The tests clear the environment, capture standard error and expect failures. So the options are compiled in, and
# reports go to files, which scripts/sanitize looks for.
set(options "log_path='${PROJECT_BINARY_DIR}/reports/report':handle_abort=1:print_stacktrace=1")
file(CONFIGURE OUTPUT embedded/sanitizer_options.cpp CONTENT [[
extern "C" const char* __asan_default_options() { return "@options@"; }
extern "C" const char* __ubsan_default_options() { return "@options@"; }
extern "C" const char* __tsan_default_options() { return "@options@"; }
]])
add_library(sanitizer-options OBJECT "${CMAKE_CURRENT_BINARY_DIR}/embedded/sanitizer_options.cpp")
target_compile_options(sanitizer-options PRIVATE -fno-sanitize=all)
foreach(program syclcheck syclcheckd)
  target_link_libraries(${program} PRIVATE sanitizer-options)
endforeach()

set_property(TEST cli APPEND PROPERTY ENVIRONMENT SYCLCHECK_SANITIZED=1)

add_subdirectory(fuzz)

find_package(GTest REQUIRED)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_sources})
syclcheck_unite(unit-tests)
target_link_libraries(unit-tests PRIVATE fuzz-targets GTest::gtest_main)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

add_subdirectory(standins)

find_program(SYCLCHECK_PYTEST NAMES pytest-3 pytest REQUIRED)
add_test(NAME cli COMMAND "${SYCLCHECK_PYTEST}" -q -rs -n 2 -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/cli")
set_tests_properties(cli PROPERTIES ENVIRONMENT "SYCLCHECK_BUILD=${PROJECT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  include(Sanitizers.cmake)
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# Declares the GoogleTest program <folder>_test from the sources in a folder of tests/.
function(dynpool_test folder)
  string(MAKE_C_IDENTIFIER "${folder}_test" target)
  add_executable(${target})
  dynpool_sources(${target} ${folder})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE GTest::gmock_main ${ARGN})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120 LABELS ${folder})
endfunction()

# One test for ctest, so that all of its cases share one browser.
add_test(NAME Console COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/main.mjs" $<TARGET_FILE:dynpool-demo>)
set_tests_properties(Console PROPERTIES LABELS browser TIMEOUT 300)

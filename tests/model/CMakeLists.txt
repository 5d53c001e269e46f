# Spin turns the model into a verifier in C, which is built once and run for each test.
set(model "${CMAKE_CURRENT_SOURCE_DIR}/pool.pml")
add_test(NAME Model.Compiles
  COMMAND sh -c [[spin -a "$0" && gcc -O1 -w -DSAFETY -o pan pan.c]] "${model}")
set_tests_properties(Model.Compiles PROPERTIES LABELS model FIXTURES_SETUP verifier)

function(dynpool_model_test name without verdict)
  add_test(NAME Model.${name} COMMAND ./pan -n -w23)
  set_tests_properties(Model.${name} PROPERTIES
    ENVIRONMENT WITHOUT=${without}
    PASS_REGULAR_EXPRESSION "${verdict}"
    LABELS model
    FIXTURES_REQUIRED verifier
    RESOURCE_LOCK verifier # a whole search takes 500 MB
    TIMEOUT 300)
endfunction()

dynpool_model_test(NoWakeUpIsLostAndNoTaskStranded 0 "errors: 0")
set_tests_properties(Model.NoWakeUpIsLostAndNoTaskStranded PROPERTIES
  FAIL_REGULAR_EXPRESSION "not completed;too small")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${model}")
file(STRINGS "${model}" steps REGEX "^#define [a-z_]+ [0-9]+$")
foreach(step IN LISTS steps)
  string(REGEX MATCH "([a-z_]+) ([0-9]+)" _ "${step}")
  dynpool_model_test(FailsWithout/${CMAKE_MATCH_1} ${CMAKE_MATCH_2} "assertion violated")
endforeach()

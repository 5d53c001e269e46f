# Each example is a program and a test: it must succeed, and print what its .txt file holds.
foreach(name cache_refresh parallel_page periodic_job pipeline)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE dynpool::core)
  add_test(NAME example.${name}
    COMMAND bash -o pipefail -c [["$0" | diff -u "$1" -]]
      $<TARGET_FILE:example_${name}> "${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt")
  set_tests_properties(example.${name} PROPERTIES TIMEOUT 60 LABELS examples)
endforeach()

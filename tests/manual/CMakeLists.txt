# Writes <output>, a program with a function for each ```cpp block of the given pages. Errors and
# failed assertions name the line of the page.
function(dynpool_samples output)
  set(includes "#include \"prelude.hpp\"\n")
  set(count 0)
  foreach(page IN LISTS ARGN)
    file(READ "${page}" rest)
    set(line 1)
    while(rest MATCHES "```cpp\n(.*)")
      set(after "${CMAKE_MATCH_1}")
      string(FIND "${rest}" "```cpp\n" start)
      string(SUBSTRING "${rest}" 0 ${start} before)
      string(REGEX MATCHALL "\n" breaks "${before}\n")
      list(LENGTH breaks passed)
      math(EXPR line "${line} + ${passed}")
      math(EXPR count "${count} + 1")
      set(rest "${after}")

      string(FIND "${rest}" "\n```" end)
      string(SUBSTRING "${rest}" 0 ${end} code)
      string(REGEX MATCHALL "#include <[^>]+>" headers "${code}")
      list(JOIN headers "\n" headers)
      string(APPEND includes "${headers}\n")
      string(REGEX REPLACE "#include <[^>]+>|int main\\(\\)" "" code "${code}")
      string(APPEND functions "void sample_${count}() {\n#line ${line} \"${page}\"\n${code}\n}\n")
      string(APPEND calls "  sample_${count}();\n")
    endwhile()
  endforeach()
  if(count EQUAL 0)
    message(FATAL_ERROR "There is no C++ sample in ${ARGN}")
  endif()
  file(CONFIGURE OUTPUT ${output} CONTENT "@includes@@functions@int main() {\n@calls@}\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

set(docs "${PROJECT_SOURCE_DIR}/docs")
file(GLOB pages CONFIGURE_DEPENDS "${docs}/*.md")
# tests/package builds and runs the program of getting-started.md.
list(REMOVE_ITEM pages "${docs}/cpp-api.md" "${docs}/getting-started.md")
dynpool_samples(api_samples.cpp "${docs}/cpp-api.md")
dynpool_samples(other_samples.cpp ${pages})

include_directories(.)
# A sample's own names hide the prelude's.
add_compile_options(-Wall -Wextra -Werror -Wno-shadow -UNDEBUG)

add_executable(api_samples "${CMAKE_CURRENT_BINARY_DIR}/api_samples.cpp")
target_link_libraries(api_samples PRIVATE dynpool::core)
add_test(NAME Manual.ApiSamplesRun COMMAND api_samples)

# Only compiled: these listen on ports, read files and wait for signals.
add_library(other_samples OBJECT "${CMAKE_CURRENT_BINARY_DIR}/other_samples.cpp")
target_link_libraries(other_samples PRIVATE dynpool::admin prometheus-cpp::pull ${dynpool_httplib})
target_compile_definitions(other_samples PRIVATE SAMPLES_HAVE_A_HOST)

function(dynpool_manual_test name script)
  add_test(NAME Manual.${name}
    COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/${script}" $<TARGET_FILE_DIR:dynpoolctl>)
endfunction()

dynpool_manual_test(CommandsSucceed commands.mjs)
dynpool_manual_test(ConfigFilesAreValid configs.mjs)
dynpool_manual_test(LinksResolve links.mjs)

get_directory_property(manual_tests TESTS)
set_tests_properties(${manual_tests} PROPERTIES LABELS manual TIMEOUT 300)

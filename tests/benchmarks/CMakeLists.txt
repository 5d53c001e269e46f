add_custom_target(benchmarks)

add_library(bench_harness STATIC)
dynpool_sources(bench_harness harness)
target_compile_features(bench_harness PUBLIC cxx_std_20)
target_include_directories(bench_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")

# Declares bench_<name> from <name>.cpp, as part of the target `group`.
function(dynpool_benchmark group name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE bench_harness ${ARGN})
  add_dependencies(${group} bench_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  dynpool_benchmark(benchmarks ${name} dynpool_admin_internals test_support)
endforeach()

add_subdirectory(executors)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
add_executable(compare)
dynpool_sources(compare compare)
target_compile_features(compare PRIVATE cxx_std_20)
target_compile_options(compare PRIVATE -O0) # It only waits for the others.
target_compile_definitions(compare PRIVATE ABSENT_PEERS="${absent_peers}")
target_include_directories(compare PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(compare PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

add_custom_target(benchmarks)

add_library(bench_harness STATIC)
dynpool_sources(bench_harness harness)
target_compile_features(bench_harness PUBLIC cxx_std_20)
target_include_directories(bench_harness PUBLIC .)

# Declares bench_<name>, one of the programs whose cases the driver runs.
function(dynpool_benchmark name source)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${ARGN})
  add_dependencies(benchmarks bench_${name})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  dynpool_benchmark(${name} "${source}" dynpool_admin_internals test_support)
endforeach()

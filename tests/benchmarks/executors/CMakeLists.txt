# One program for each peer, so that no peer's libraries or allocator reach another's process.
add_custom_target(executor_benchmarks)
add_dependencies(benchmarks executor_benchmarks)

foreach(name dynpool dynpool_allocations dynpool_features)
  dynpool_benchmark(executor_benchmarks ${name} dynpool::core)
endforeach()
foreach(name mutex mutex_features)
  dynpool_benchmark(executor_benchmarks ${name} Threads::Threads)
endforeach()

set(DYNPOOL_PEERS "${PROJECT_SOURCE_DIR}/build/peers" CACHE PATH
  "A conda environment that holds folly and Taskflow")
set(absent "")

find_package(TBB QUIET)
if(TBB_FOUND)
  dynpool_benchmark(executor_benchmarks tbb TBB::tbb)
else()
  string(APPEND absent " tbb")
endif()

find_package(Boost CONFIG QUIET)
if(Boost_FOUND)
  dynpool_benchmark(executor_benchmarks asio Boost::headers Threads::Threads)
  dynpool_benchmark(executor_benchmarks asio_adapter dynpool::core Boost::headers)
else()
  string(APPEND absent " asio")
endif()

find_package(Taskflow QUIET PATHS "${DYNPOOL_PEERS}")
if(Taskflow_FOUND)
  dynpool_benchmark(executor_benchmarks taskflow Taskflow::Taskflow)
else()
  string(APPEND absent " taskflow")
endif()

# folly's own CMake package would mix its fmt and Boost with the system's.
find_library(folly_library folly PATHS "${DYNPOOL_PEERS}/lib" NO_DEFAULT_PATH)
if(folly_library)
  file(GLOB boost_context "${DYNPOOL_PEERS}/lib/libboost_context.so.*")
  dynpool_benchmark(executor_benchmarks folly folly glog fmt :libstdc++.so.6 ${boost_context})
  target_compile_definitions(bench_folly PRIVATE GLOG_USE_GLOG_EXPORT)
  target_include_directories(bench_folly SYSTEM PRIVATE "${DYNPOOL_PEERS}/include")
  target_link_directories(bench_folly PRIVATE "${DYNPOOL_PEERS}/lib")
else()
  string(APPEND absent " folly")
endif()

find_package(Java 17 QUIET COMPONENTS Runtime Development)
if(Java_FOUND)
  include(UseJava)
  add_jar(jdk_pools JdkPools.java)
  add_dependencies(executor_benchmarks jdk_pools)
  file(GENERATE OUTPUT bench_jdk
    CONTENT "#!/bin/sh\nexec java -cp \"\${0%/*}/jdk_pools.jar\" JdkPools \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
else()
  string(APPEND absent " jdk")
endif()

set(absent_peers "${absent}" PARENT_SCOPE)

cmake_minimum_required(VERSION 3.25)
project(dynpool
  VERSION 0.1.0
  DESCRIPTION "A thread pool that operators can see and change while it runs"
  LANGUAGES CXX)

option(DYNPOOL_CORE_ONLY "Build only dynpool::core, which needs no third-party package" OFF)
option(DYNPOOL_UNITY_BUILD "Compile each folder as one unit, for a quicker first build" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and examples" ON)
  if(NOT CMAKE_BUILD_TYPE)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(core)
if(NOT DYNPOOL_CORE_ONLY)
  add_subdirectory(metrics)
  add_subdirectory(admin)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT DYNPOOL_CORE_ONLY)
  dynpool_subdirectory_if_present(admin/cli)
  dynpool_subdirectory_if_present(docs/examples/demo)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  dynpool_subdirectory_if_present(docs/examples)
  add_subdirectory(tests)
endif()

cmake_minimum_required(VERSION 3.25)
project(dynpool
  VERSION 0.1.0
  DESCRIPTION "A thread pool that operators can see and change while it runs"
  LANGUAGES CXX)

option(DYNPOOL_CORE_ONLY "Build only dynpool::core, which needs no third-party package" OFF)
option(DYNPOOL_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(DYNPOOL_UNITY_BUILD "Compile each folder as one unit, for a quicker first build" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(DYNPOOL_CORE_ONLY)
    option(BUILD_TESTING "Build the tests and examples" OFF)
  else()
    option(BUILD_TESTING "Build the tests and examples" ON)
  endif()
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
if(NOT DYNPOOL_CORE_ONLY)
  add_subdirectory(metrics)
  add_subdirectory(admin)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT DYNPOOL_CORE_ONLY)
  add_subdirectory(admin/cli)
  add_subdirectory(docs/examples/demo)
endif()

if(DYNPOOL_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/debian_package.cmake)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(docs/examples)
  add_subdirectory(tests)
endif()

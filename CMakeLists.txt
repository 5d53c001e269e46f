cmake_minimum_required(VERSION 3.25)
project(dynpool
  VERSION 0.1.0
  DESCRIPTION "A thread pool that operators can see and change while it runs"
  LANGUAGES CXX)

option(DYNPOOL_CORE_ONLY "Build only dynpool::core, which needs no third-party package" OFF)

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(core)
if(NOT DYNPOOL_CORE_ONLY)
  add_subdirectory(metrics)
  add_subdirectory(admin)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

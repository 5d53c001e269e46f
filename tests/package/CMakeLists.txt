# What is quick: the libraries of this build, and core alone from source. matrix.sh does the rest.
function(dynpool_package_test name)
  add_test(NAME Package.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/consume.sh" ${ARGN})
  set_tests_properties(Package.${name} PROPERTIES
    LABELS package TIMEOUT 600 PROCESSORS 2 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endfunction()

dynpool_package_test(InstalledPackageRunsTheMainJob installed "${PROJECT_BINARY_DIR}")
dynpool_package_test(PkgConfigLinksTheMainJob pkg-config "${PROJECT_BINARY_DIR}")
dynpool_package_test(InstalledCoreNeedsNoOtherPackage installed-core "${PROJECT_BINARY_DIR}")
dynpool_package_test(CoreConfiguresWithNoOtherPackage configure-core)
dynpool_package_test(SubdirectoryImposesNothing subdirectory core)
dynpool_package_test(FetchContentFromALocalGitUrl fetch-content core)

# Never built here. It is declared so that clang-tidy reads it.
add_library(package_consumer OBJECT EXCLUDE_FROM_ALL consumer/core_user.cpp)
target_link_libraries(package_consumer PRIVATE dynpool::core)

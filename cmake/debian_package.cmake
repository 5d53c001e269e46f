# `cpack` in a build folder makes libdynpool-dev_<version>_<architecture>.deb.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The dynpool project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_NAME libdynpool-dev)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Headers and libraries, with files for CMake and pkg-config.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(NOT DYNPOOL_CORE_ONLY)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcpp-httplib-dev, libspdlog-dev, libssl-dev, pkg-config, prometheus-cpp-dev")
endif()
include(CPack)

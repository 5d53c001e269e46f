# Finds the libraries' third-party packages.

find_package(Threads REQUIRED)
if(DYNPOOL_CORE_ONLY)
  return()
endif()

# A parent project may have brought its own copy.
macro(dynpool_find target)
  if(NOT TARGET ${target})
    find_package(${ARGN})
  endif()
endmacro()

dynpool_find(prometheus-cpp::core prometheus-cpp CONFIG REQUIRED)
dynpool_find(nlohmann_json::nlohmann_json nlohmann_json REQUIRED)
dynpool_find(spdlog::spdlog spdlog REQUIRED)
dynpool_find(OpenSSL::SSL OpenSSL 3.0 REQUIRED)

# Upstream's cpp-httplib has a CMake package; Debian's has only a pkg-config file.
dynpool_find(httplib::httplib httplib CONFIG QUIET)
if(TARGET httplib::httplib)
  set(dynpool_httplib httplib::httplib)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(dynpool_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  set(dynpool_httplib PkgConfig::dynpool_httplib)
endif()

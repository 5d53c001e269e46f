# What `cmake --install` puts down: libraries, programs, and files for CMake and pkg-config.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/dynpool")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

# Lets an installed target find the shared libraries that it was linked with, wherever it is moved.
function(dynpool_keep_libraries target own_libraries)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${own_libraries}")
  endif()
endfunction()

# Installs dynpool::<name> with an export file of its own, so that it can be used without the
# packages that later components need. PUBLIC and PRIVATE list pkg-config modules.
function(dynpool_install_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  dynpool_keep_libraries(dynpool_${name} "$ORIGIN")
  install(TARGETS dynpool_${name} EXPORT dynpool-${name}
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY ${name}/include/dynpool TYPE INCLUDE)
  install(EXPORT dynpool-${name} NAMESPACE dynpool:: DESTINATION "${package_dir}"
    FILE ${name}-targets.cmake)

  if(NOT BUILD_SHARED_LIBS)
    list(APPEND arg_PUBLIC ${arg_PRIVATE})
  endif()
  list(JOIN arg_PUBLIC " " requires)
  configure_file(cmake/component.pc.in dynpool-${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/dynpool-${name}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

dynpool_install_component(core)

if(NOT DYNPOOL_CORE_ONLY)
  # Upstream's cpp-httplib has no pkg-config file, so its own needs are named in its place.
  if(dynpool_httplib_FOUND)
    list(APPEND httplib_modules cpp-httplib)
  endif()
  if(HTTPLIB_IS_USING_ZLIB)
    list(APPEND httplib_modules zlib)
  endif()
  if(HTTPLIB_IS_USING_BROTLI)
    list(APPEND httplib_modules libbrotlienc libbrotlidec)
  endif()
  if(httplib_zstd_FOUND)
    list(APPEND httplib_modules libzstd)
  endif()

  dynpool_install_component(metrics PUBLIC dynpool-core prometheus-cpp-core)
  dynpool_install_component(admin PUBLIC dynpool-metrics PRIVATE spdlog openssl ${httplib_modules})

  install(DIRECTORY dashboards/grafana DESTINATION "${CMAKE_INSTALL_DATADIR}/dynpool")
  install(FILES dashboards/prometheus/rules.yml
    DESTINATION "${CMAKE_INSTALL_DATADIR}/dynpool/prometheus")
endif()

foreach(program dynpool-demo dynpoolctl)
  if(TARGET ${program})
    dynpool_keep_libraries(${program} "$ORIGIN/${bin_to_lib}")
    install(TARGETS ${program})
  endif()
endforeach()

configure_file(cmake/dynpool-config.cmake.in dynpool-config.cmake @ONLY)
write_basic_package_version_file(dynpool-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/dynpool-config.cmake"
  "${PROJECT_BINARY_DIR}/dynpool-config-version.cmake" DESTINATION "${package_dir}")

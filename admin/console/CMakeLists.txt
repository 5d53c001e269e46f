# Embeds the files under web/ in dynpool_admin, as string literals. An edit to one reruns CMake.
set(web "${CMAKE_CURRENT_SOURCE_DIR}/web")
set(media_type.css text/css)
set(media_type.html text/html)
set(media_type.js text/javascript)
set(media_type.svg image/svg+xml)

file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${web}" web/*.css web/*.html web/*.js web/*.svg)
set(entries "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${web}/${name}")
  cmake_path(GET name EXTENSION LAST_ONLY extension)
  file(READ "${web}/${name}" text)
  string(APPEND entries
    "WebFile{\"${name}\", \"${media_type${extension}}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(CONFIGURE OUTPUT web_files.inc CONTENT "@entries@" @ONLY)

target_sources(dynpool_admin PRIVATE console_routes.cpp)
target_include_directories(dynpool_admin PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")

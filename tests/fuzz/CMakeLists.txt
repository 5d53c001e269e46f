# One program for all parsers, so that the libraries are linked once. It needs the preset asan.
add_executable(fuzz)
dynpool_sources(fuzz "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz PRIVATE dynpool_admin_internals)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)

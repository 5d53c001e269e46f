find_package(CLI11 REQUIRED)

dynpool_program(dynpoolctl)
target_link_libraries(dynpoolctl PRIVATE dynpool_admin_internals CLI11::CLI11)
# Numbers are worded as in alerts and advice.
target_include_directories(dynpoolctl PRIVATE "${PROJECT_SOURCE_DIR}/metrics/src")
target_compile_definitions(dynpoolctl PRIVATE DYNPOOL_VERSION="${PROJECT_VERSION}")

set(libraries ${dynpool_httplib} spdlog::spdlog OpenSSL::SSL
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>) # Only headers, so users do not need it.

dynpool_component(admin)
target_link_libraries(dynpool_admin PUBLIC dynpool::metrics PRIVATE ${libraries})

# For this project's own programs and tests: admin with its private headers and libraries.
add_library(dynpool_admin_internals INTERFACE)
target_include_directories(dynpool_admin_internals INTERFACE src)
target_link_libraries(dynpool_admin_internals INTERFACE dynpool::admin ${libraries})

add_subdirectory(console)

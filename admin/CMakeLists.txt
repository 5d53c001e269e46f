find_package(PkgConfig REQUIRED)
pkg_check_modules(dynpool_httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
add_library(httplib::httplib ALIAS PkgConfig::dynpool_httplib)
find_package(nlohmann_json REQUIRED GLOBAL)
find_package(spdlog REQUIRED GLOBAL)
find_package(OpenSSL REQUIRED)
set(libraries httplib::httplib nlohmann_json::nlohmann_json spdlog::spdlog OpenSSL::SSL)

dynpool_component(admin)
target_link_libraries(dynpool_admin PUBLIC dynpool::metrics PRIVATE ${libraries})

# For this project's own programs and tests: admin with its private headers and libraries.
add_library(dynpool_admin_internals INTERFACE)
target_include_directories(dynpool_admin_internals INTERFACE src)
target_link_libraries(dynpool_admin_internals INTERFACE dynpool::admin ${libraries})

dynpool_subdirectory_if_present(console)

find_package(PkgConfig REQUIRED)
pkg_check_modules(dynpool_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(OpenSSL REQUIRED)

dynpool_component(admin)
target_link_libraries(dynpool_admin
  PUBLIC dynpool::metrics
  PRIVATE PkgConfig::dynpool_httplib nlohmann_json::nlohmann_json spdlog::spdlog OpenSSL::SSL)

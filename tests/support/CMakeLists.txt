add_library(test_support STATIC)
dynpool_sources(test_support "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(test_support PUBLIC ..)
target_compile_definitions(test_support PRIVATE
  DYNPOOL_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  DYNPOOL_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")
target_link_libraries(test_support
  PUBLIC dynpool::metrics
  PRIVATE ${dynpool_httplib} nlohmann_json::nlohmann_json)

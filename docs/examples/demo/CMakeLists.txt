find_package(CLI11 REQUIRED)

dynpool_program(dynpool-demo)
target_link_libraries(dynpool-demo PRIVATE dynpool::admin CLI11::CLI11)

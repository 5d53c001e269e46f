find_package(prometheus-cpp CONFIG REQUIRED)

dynpool_component(metrics)
target_link_libraries(dynpool_metrics PUBLIC dynpool::core prometheus-cpp::core)

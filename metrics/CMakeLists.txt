dynpool_component(metrics)
target_link_libraries(dynpool_metrics PUBLIC dynpool::core prometheus-cpp::core)

dynpool_component(core)
target_link_libraries(dynpool_core PUBLIC Threads::Threads)

dynpool_component(core)
target_link_libraries(dynpool_core PUBLIC Threads::Threads)

# A task's way through a pool crosses several small files, and should not be a call at each.
set_target_properties(dynpool_core PROPERTIES UNITY_BUILD ON)
target_compile_options(dynpool_core PRIVATE -fno-semantic-interposition)

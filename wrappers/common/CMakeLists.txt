# What every wrapper carries into its target. An object library, so that no hook is dropped.
add_library(stillframe_wrapper OBJECT
    clock.cpp clock_hooks.cpp frame_control.cpp process_info.cpp safe_memory.cpp server_link.cpp)
target_link_libraries(stillframe_wrapper PUBLIC stillframe_protocol Threads::Threads)
set_target_properties(stillframe_wrapper PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(stillframe_player STATIC player_loop.cpp process_info.cpp)
target_link_libraries(stillframe_player PUBLIC stillframe_container)

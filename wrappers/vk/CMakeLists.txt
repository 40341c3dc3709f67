set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

include(tables.cmake)

# What the layer and the player share: calls, and reading and writing resources.
file(GLOB shared CONFIGURE_DEPENDS calls/*.cpp contents/*.cpp)
add_library(stillframe_vk STATIC ${tables} ${shared})
target_include_directories(stillframe_vk SYSTEM PUBLIC ${generated} ${STILLFRAME_VULKAN_HEADERS})
target_link_libraries(stillframe_vk PUBLIC stillframe_calls)
target_compile_definitions(stillframe_vk PRIVATE FMT_HEADER_ONLY)

file(GLOB_RECURSE layer CONFIGURE_DEPENDS capture/*.cpp)
list(FILTER layer EXCLUDE REGEX /capture/windows/)
stillframe_injected_library(stillframe-vk ${layer})
target_link_libraries(stillframe-vk PRIVATE stillframe_vk stillframe_wrapper)
stillframe_hooks_c_library(stillframe-vk)
add_dependencies(stillframe-vk stillframe-keys-x11 stillframe-keys-wayland)
stillframe_for_each_platform(stillframe-vk stillframe_vk stillframe_calls stillframe_wrapper)
if(STILLFRAME_I386)
    target_sources(stillframe-vk-i686 PRIVATE ../inject/linux/clock_hooks_time64.cpp)
endif()
stillframe_manifest(vk.wrapper.xml stillframe-vk stillframe-player-vk)
configure_file(layer.json ${STILLFRAME_LIB_DIR}/share/vulkan/implicit_layer.d/stillframe.json COPYONLY)

file(GLOB_RECURSE player CONFIGURE_DEPENDS backend/*.cpp export/*.cpp reduce/*.cpp replay/*.cpp
    state/*.cpp)
file(GLOB_RECURSE questions backend/*.cpp export/*.cpp reduce/*.cpp state/*.cpp)
if(STILLFRAME_QUICK_COMPILE)
    set_source_files_properties(player_main.cpp ${questions} PROPERTIES COMPILE_OPTIONS -O1)
endif()
stillframe_program(stillframe-player-vk player_main.cpp ${player})
target_link_libraries(stillframe-player-vk PRIVATE stillframe_vk stillframe_spirv_compiling)

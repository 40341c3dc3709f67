set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The tables must be of the same release as the headers.
find_path(STILLFRAME_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_file(STILLFRAME_VULKAN_REGISTRY vk.xml REQUIRED NO_CMAKE_FIND_ROOT_PATH
    HINTS ${STILLFRAME_VULKAN_HEADERS}/../share/vulkan/registry)
file(GLOB generator CONFIGURE_DEPENDS registry/*.py registry/*.txt registry/*.xml)
set(tables calls hooks tables)
list(TRANSFORM tables REPLACE "(.+)" "${generated}/vk_\\1.inc")
add_custom_command(OUTPUT ${tables}
    COMMAND ${STILLFRAME_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/registry/write_includes.py
            ${STILLFRAME_VULKAN_REGISTRY} ${generated}
    DEPENDS ${generator} ${STILLFRAME_VULKAN_REGISTRY})

find_program(GLSLANG glslangValidator REQUIRED)
set(includes)
macro(compile_shader name file)
    add_custom_command(OUTPUT ${generated}/${name}.inc DEPENDS contents/shaders/${file}
        COMMAND ${GLSLANG} --quiet -V -g0 ${ARGN} --vn ${name} -o ${generated}/${name}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/contents/shaders/${file})
    list(APPEND tables ${generated}/${name}.inc)
    string(APPEND includes "#include <${name}.inc>\n")
endmacro()
compile_shader(cover cover.vert)
foreach(sort Float Uint Sint Depth Stencil)
    string(TOUPPER ${sort} defined)
    compile_shader(outOf${sort} copy_sample.frag -D${defined})
    compile_shader(into${sort} copy_sample.frag -D${defined} -DINTO)
endforeach()
file(CONFIGURE OUTPUT ${generated}/vk_shaders.inc CONTENT "${includes}")

# What the layer and the player share: calls, and reading and writing resources.
file(GLOB shared CONFIGURE_DEPENDS calls/*.cpp contents/*.cpp)
add_library(stillframe_vk STATIC ${tables} ${shared})
target_include_directories(stillframe_vk SYSTEM PUBLIC ${generated} ${STILLFRAME_VULKAN_HEADERS})
target_link_libraries(stillframe_vk PUBLIC stillframe_calls)
target_compile_definitions(stillframe_vk PRIVATE FMT_HEADER_ONLY)

file(GLOB_RECURSE layer CONFIGURE_DEPENDS capture/*.cpp)
stillframe_injected_library(stillframe-vk ${layer})
target_link_libraries(stillframe-vk PRIVATE stillframe_vk stillframe_wrapper)
stillframe_hooks_c_library(stillframe-vk)
add_dependencies(stillframe-vk stillframe-keys-x11 stillframe-keys-wayland)
stillframe_for_each_platform(stillframe-vk stillframe_vk stillframe_calls stillframe_wrapper)
if(STILLFRAME_I386)
    target_sources(stillframe-vk-i686 PRIVATE ../inject/linux/clock_hooks_time64.cpp)
endif()
configure_file(vk.wrapper.xml ${STILLFRAME_LIB_DIR}/vk.wrapper.xml COPYONLY)
configure_file(layer.json ${STILLFRAME_LIB_DIR}/share/vulkan/implicit_layer.d/stillframe.json COPYONLY)

file(GLOB_RECURSE player CONFIGURE_DEPENDS backend/*.cpp replay/*.cpp state/*.cpp)
file(GLOB_RECURSE questions backend/*.cpp state/*.cpp)
set_source_files_properties(player_main.cpp ${questions}
    PROPERTIES COMPILE_OPTIONS ${STILLFRAME_QUICK_O1})
stillframe_program(stillframe-player-vk player_main.cpp ${player})
target_link_libraries(stillframe-player-vk PRIVATE stillframe_vk stillframe_spirv_compiling)

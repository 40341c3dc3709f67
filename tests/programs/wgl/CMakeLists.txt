# OpenGL's test programs, built by MinGW-w64 for each bitness: scenes_64.exe and so on.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_BUILD}/tests/programs)
set(programs ${root}/tests/programs)
add_compile_options(-O0)

set(extensions ARB_fragment_program ARB_gl_spirv ARB_imaging ARB_indirect_parameters
    ARB_polygon_offset_clamp ARB_shader_objects ARB_vertex_program ARB_vertex_shader
    ARB_fragment_shader EXT_compiled_vertex_array EXT_direct_state_access
    EXT_texture_compression_s3tc EXT_transform_feedback)
list(TRANSFORM extensions PREPEND GL_)
list(JOIN extensions "," extensions)
add_custom_command(OUTPUT src/gl.c include/glad/gl.h
    COMMAND ${STILLFRAME_PYTHON} -m glad --quiet --reproducible --api gl:compatibility=4.6
            --extensions ${extensions} --out-path . c)
add_library(scene_loader STATIC src/gl.c)
target_include_directories(scene_loader SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
set_target_properties(scene_loader PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(wgl_basics STATIC ${programs}/harness/basics.cpp window.cpp)
target_link_libraries(wgl_basics PUBLIC gdi32)
add_library(wgl_harness STATIC context.cpp ${programs}/harness/drawing.cpp
    ${programs}/harness/scene.cpp)
target_link_libraries(wgl_harness PUBLIC wgl_basics scene_loader)

include(${programs}/scenes/spirv.cmake)
file(GLOB scenes CONFIGURE_DEPENDS ${programs}/scenes/*.cpp)
# These are about EGL itself.
list(FILTER scenes EXCLUDE REGEX "foreign_memory|special_contexts")
add_executable(scenes_${bits} ${scenes} spirv.frag.inc spirv.vert.inc)
target_include_directories(scenes_${bits} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(scenes_${bits} PRIVATE wgl_harness)

foreach(name big_textures call_bound known_areas markers never_swaps shader_script)
    add_executable(${name}_${bits} ${programs}/frames/${name}.cpp)
    target_link_libraries(${name}_${bits} PRIVATE wgl_harness)
    list(APPEND portable ${name}_${bits})
endforeach()

add_executable(wgl_habits_${bits} habits.cpp)
target_link_libraries(wgl_habits_${bits} PRIVATE wgl_basics opengl32 glu32)
add_executable(direct3d8_${bits} direct3d8.cpp)
target_link_libraries(direct3d8_${bits} PRIVATE wgl_basics)

# The Linux build lints their files.
set_target_properties(scenes_${bits} ${portable} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# glad's copy of the Khronos registry is the one source of both the tables and the loader.
execute_process(
    COMMAND ${STILLFRAME_PYTHON} -c "import glad.files; print(glad.files.BASE_PATH, end='')"
    OUTPUT_VARIABLE STILLFRAME_GL_REGISTRY COMMAND_ERROR_IS_FATAL ANY)
file(GLOB generator CONFIGURE_DEPENDS registry/*.py registry/*.txt registry/*.xml)
set(tables names entries commands parameters enums)
list(TRANSFORM tables REPLACE "(.+)" "${generated}/gl_\\1.inc")
add_custom_command(OUTPUT ${tables}
    COMMAND ${STILLFRAME_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/registry/generate.py
            ${STILLFRAME_GL_REGISTRY} ${generated}
    DEPENDS ${generator} ${STILLFRAME_GL_REGISTRY}/gl.xml)

# Only those that our own code names; the tables hold all of them.
set(extensions
    AMD_performance_monitor ARB_fragment_program ARB_gl_spirv ARB_gpu_shader_int64 ARB_imaging
    ARB_texture_filter_minmax ARB_vertex_program EXT_abgr EXT_buffer_storage EXT_depth_bounds_test
    EXT_disjoint_timer_query EXT_polygon_offset_clamp EXT_stencil_two_side EXT_texture_integer
    EXT_texture_sRGB_decode EXT_texture_storage INTEL_performance_query
    KHR_blend_equation_advanced_coherent MESA_framebuffer_flip_y MESA_pack_invert NV_fog_distance
    OES_EGL_image_external OES_texture_half_float AMD_depth_clamp_separate)
list(TRANSFORM extensions PREPEND GL_)
list(JOIN extensions "," extensions)
add_custom_command(OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
    COMMAND ${STILLFRAME_PYTHON} -m glad --quiet --reproducible --merge
            --api gl:compatibility=4.6,gles2=3.2 --extensions ${extensions}
            --out-path ${generated} c --on-demand)

# What the wrapper and the player share: calls, and reading a context.
file(GLOB shared CONFIGURE_DEPENDS calls/*.cpp state/*.cpp)
add_library(stillframe_gl STATIC ${tables} ${generated}/src/gl.c ${shared})
target_include_directories(stillframe_gl SYSTEM PUBLIC ${generated} ${generated}/include)
target_link_libraries(stillframe_gl PUBLIC stillframe_protocol)
target_compile_definitions(stillframe_gl PUBLIC EGL_NO_X11 PRIVATE FMT_HEADER_ONLY)

file(GLOB wrapper CONFIGURE_DEPENDS capture/*.cpp capture/*/*.cpp)
stillframe_injected_library(stillframe-gl capture/hooks/stubs.S ${wrapper})
target_link_libraries(stillframe-gl PRIVATE stillframe_gl stillframe_wrapper)
stillframe_hooks_c_library(stillframe-gl)
configure_file(gl.wrapper.xml ${STILLFRAME_LIB_DIR}/gl.wrapper.xml COPYONLY)
add_dependencies(stillframe-gl stillframe-keys-x11 stillframe-keys-wayland)
stillframe_for_each_platform(stillframe-gl stillframe_gl stillframe_wrapper)
if(STILLFRAME_I386)
    target_sources(stillframe-gl-i686 PRIVATE ../inject/linux/clock_hooks_time64.cpp)
endif()

pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
file(GLOB_RECURSE player CONFIGURE_DEPENDS advice/*.cpp backend/*.cpp replay/*.cpp)
# These mostly wait for the driver.
file(GLOB_RECURSE questions advice/*.cpp backend/*.cpp)
set_source_files_properties(player_main.cpp ${questions}
    PROPERTIES COMPILE_OPTIONS ${STILLFRAME_QUICK_O1})
stillframe_program(stillframe-player-gl player_main.cpp ${player})
target_link_libraries(stillframe-player-gl
    PRIVATE stillframe_gl stillframe_player stillframe_glsl stillframe_spirv PkgConfig::EGL)

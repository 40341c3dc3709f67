set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
include(registry/generate.cmake)

# What the wrapper and the player share: calls, and reading a context.
file(GLOB shared CONFIGURE_DEPENDS calls/*.cpp state/*.cpp)
add_library(stillframe_gl STATIC ${tables} ${generated}/src/gl.c ${shared})
target_include_directories(stillframe_gl SYSTEM PUBLIC ${generated} ${generated}/include)
target_link_libraries(stillframe_gl PUBLIC stillframe_protocol)
target_compile_definitions(stillframe_gl PUBLIC EGL_NO_X11 PRIVATE FMT_HEADER_ONLY)

file(GLOB wrapper CONFIGURE_DEPENDS capture/*.cpp capture/*/*.cpp)
list(FILTER wrapper EXCLUDE REGEX /capture/windows/)
stillframe_injected_library(stillframe-gl capture/linux/stubs.S ${wrapper})
target_link_libraries(stillframe-gl PRIVATE stillframe_gl stillframe_wrapper)
stillframe_hooks_c_library(stillframe-gl)
stillframe_manifest(gl.wrapper.xml stillframe-gl stillframe-player-gl)
add_dependencies(stillframe-gl stillframe-keys-x11 stillframe-keys-wayland)
stillframe_for_each_platform(stillframe-gl stillframe_gl stillframe_wrapper)
if(STILLFRAME_I386)
    target_sources(stillframe-gl-i686 PRIVATE ../inject/linux/clock_hooks_time64.cpp)
endif()

pkg_check_modules(EGL REQUIRED IMPORTED_TARGET egl)
file(GLOB_RECURSE player CONFIGURE_DEPENDS advice/*.cpp backend/*.cpp export/*.cpp reduce/*.cpp
    replay/*.cpp)
list(FILTER player EXCLUDE REGEX /replay/windows/)
# These mostly wait for the driver.
file(GLOB_RECURSE questions advice/*.cpp backend/*.cpp export/*.cpp reduce/*.cpp)
if(STILLFRAME_QUICK_COMPILE)
    set_source_files_properties(player_main.cpp ${questions} PROPERTIES COMPILE_OPTIONS -O1)
endif()
stillframe_program(stillframe-player-gl player_main.cpp ${player})
target_link_libraries(stillframe-player-gl
    PRIVATE stillframe_gl stillframe_player stillframe_glsl stillframe_spirv PkgConfig::EGL)

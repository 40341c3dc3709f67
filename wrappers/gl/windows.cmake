include(${CMAKE_CURRENT_LIST_DIR}/registry/generate.cmake)
add_custom_target(gl_tables DEPENDS ${tables} ${generated}/include/glad/gl.h)
host_headers(xxhash.h)

add_library(gl_loader OBJECT ${generated}/src/gl.c)
add_dependencies(gl_loader gl_tables)
target_include_directories(gl_loader SYSTEM PUBLIC ${generated}/include)
set_target_properties(gl_loader PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(gl_part kind name)
    cmake_language(CALL ${kind}_part gl_${name} ${ARGN})
    add_dependencies(gl_${name} gl_tables)
    target_include_directories(gl_${name} SYSTEM PRIVATE ${generated}/include)
endfunction()

gl_part(portable calls calls/*.cpp state/*.cpp)
gl_part(portable capture capture/*.cpp capture/snapshot/*.cpp)
gl_part(portable hooks capture/hooks/*.cpp capture/tracking/*.cpp)
gl_part(windows wgl capture/windows/*.cpp capture/windows/stubs.S)
target_link_libraries(${wrapper} PRIVATE gl_wgl gl_hooks gl_capture gl_calls gl_loader gdi32)

if(NOT with_server)
    return()
endif()
windows_part(gl_first_context wgl/*.cpp)
gl_part(windows pbuffers replay/windows/*.cpp)
gl_part(portable replay replay/*.cpp)
gl_part(portable backend advice/*.cpp backend/*.cpp backend/profile/*.cpp player_main.cpp)
gl_part(portable inspect backend/inspect/*.cpp)
gl_part(portable probes backend/debug/*.cpp backend/shaders/*.cpp)
gl_part(portable reports export/*.cpp reduce/*.cpp)
add_executable(stillframe-player-gl)
target_link_libraries(stillframe-player-gl PRIVATE ${player_core} ${player_glsl} ${player_spirv}
    gl_backend gl_inspect gl_probes gl_replay gl_pbuffers gl_first_context gl_calls gl_loader
    gl_reports core_export container entry opengl32 gdi32)

driver_check(gl)
target_link_libraries(stillframe-check-gl PRIVATE gl_first_context opengl32 gdi32)
windows_manifest(gl "OpenGL and OpenGL ES, on WGL")

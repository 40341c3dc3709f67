file(GLOB generator CONFIGURE_DEPENDS ${root}/wrappers/d3d/registry/*.py
    ${root}/wrappers/d3d/registry/*.txt)
add_custom_command(OUTPUT ${generated}/d3d_stamp
    BYPRODUCTS ${generated}/d3d_ids.inc ${generated}/d3d_hooks.inc ${generated}/d3d_tables.inc
    COMMAND ${STILLFRAME_PYTHON} -B ${root}/wrappers/d3d/registry/emit_tables.py
            ${CMAKE_CXX_COMPILER} ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/d3d_stamp
    DEPENDS ${generator})
add_custom_target(d3d_tables DEPENDS ${generated}/d3d_stamp)

function(d3d_part name)
    windows_part(d3d_${name} ${ARGN})
    add_dependencies(d3d_${name} d3d_tables)
endfunction()

d3d_part(calls system/*.cpp calls/*.cpp contents/*.cpp state/*.cpp)
d3d_part(drawing drawing/*.cpp)
d3d_part(hooks capture/hooks/*.cpp)
d3d_part(capture capture/*.cpp capture/snapshot/*.cpp capture/tracking/*.cpp)
target_link_libraries(${wrapper} PRIVATE d3d_hooks d3d_capture d3d_drawing d3d_calls ole32 uuid)

if(bits EQUAL 64)
    d3d_part(replay replay/*.cpp)
    d3d_part(reduce reduce/*.cpp)
    d3d_part(backend backend/*.cpp backend/profile/*.cpp player_main.cpp)
    d3d_part(inspect backend/inspect/*.cpp backend/shaders/*.cpp)
    d3d_part(probes backend/debug/*.cpp backend/mesh/*.cpp)
    add_executable(stillframe-player-d3d)
    target_link_libraries(stillframe-player-d3d PRIVATE ${player_core}
        d3d_replay d3d_reduce d3d_backend d3d_inspect d3d_probes d3d_drawing d3d_calls entry
        ole32 uuid gdi32)
    if(with_server)
        target_compile_definitions(d3d_backend PRIVATE STILLFRAME_OPENS_CAPTURES)
        target_link_libraries(stillframe-player-d3d PRIVATE container)
    endif()
    also_for_wine(stillframe-player-d3d)
endif()

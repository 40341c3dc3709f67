# Who may use whom. The build fails if a file includes one from a folder that its own may not use.
# As a script: cmake -DROOT=FOLDER -P layers.cmake

set(layers base protocol player wrappers server client)
if(NOT CMAKE_SCRIPT_MODE_FILE)
    list(TRANSFORM layers REPLACE "(.+)" "\\1/*.h;\\1/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE layered CONFIGURE_DEPENDS ${patterns})
    add_custom_command(OUTPUT layers.stamp DEPENDS ${layered} ${CMAKE_CURRENT_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -E touch layers.stamp
        COMMENT "Checking who uses whom")
    add_custom_target(layers ALL DEPENDS layers.stamp)
    return()
endif()

# FOLDER=FOLDER|FOLDER... A file follows the last row that it lies in, and may always use the folder
# of that row.
set(below "base|protocol")
set(player "${below}|player")
set(wrapper "${below}|wrappers/inject")
set(rows
    "base=base"
    "protocol=base"
    "protocol/data=base"
    "player=${below}"
    "player/player_loop.cpp=${player}|wrappers/inject"
    "wrappers=${below}"
    "wrappers/inject=${below}"
    "wrappers/probe=${wrapper}"
    "wrappers/gl=${player}"
    "wrappers/gl/calls=${below}"
    "wrappers/gl/state=${wrapper}|wrappers/gl/calls"
    "wrappers/gl/capture=${wrapper}|wrappers/gl/(calls|state)"
    "wrappers/gl/replay=${player}|wrappers/inject|wrappers/gl/(calls|state)"
    "wrappers/d3d=${player}|wrappers/inject"
    "wrappers/d3d/capture=${wrapper}|wrappers/d3d/(calls|contents|state|system)"
    "wrappers/d3d/replay=${player}|wrappers/inject|wrappers/d3d/(calls|contents|state|system)"
    "wrappers/cl=${player}|wrappers/inject"
    "server=${below}|wrappers/cl/protocol"
    "client=${below}|wrappers/cl/protocol")

list(TRANSFORM layers REPLACE "(.+)" "${ROOT}/\\1/*.h;${ROOT}/\\1/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
list(JOIN layers "|" any_layer)
foreach(file ${files})
    foreach(row ${rows})
        string(REGEX MATCH "^[^=]+" folder "${row}")
        if(file MATCHES "^${folder}(/|$)")
            string(REPLACE "=" "|" allowed "${row}")
        endif()
    endforeach()
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include \"(${any_layer}|tests|\\.\\.)/")
    list(FILTER includes EXCLUDE REGEX "\"(${allowed})/")
    foreach(line ${includes})
        message(SEND_ERROR "${file} may not have ${line}. Move what both need to a folder that both "
            "may use; cmake/layers.cmake lists those.")
    endforeach()
endforeach()

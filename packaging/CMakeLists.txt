# What `cmake --install` installs, and the archives and Debian packages that CPack makes of it. The
# folders are fixed, as each program finds the others relative to itself.

set(man share/man/man1)
set(completions share/bash-completion/completions)

# stillframe_man_page(PROGRAM COMPONENT): the page holds the program's own --help.
function(stillframe_man_page program component)
    if(CMAKE_CROSSCOMPILING)
        return()
    endif()
    add_custom_command(OUTPUT ${program}.1.gz
        COMMAND ${STILLFRAME_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py
                $<TARGET_FILE:${program}> ${CMAKE_CURRENT_SOURCE_DIR}/${program}.1.in
                ${program}.1.gz
        DEPENDS ${program} man_page.py ${program}.1.in)
    add_custom_target(${program}-man ALL DEPENDS ${program}.1.gz)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz
        DESTINATION ${man} COMPONENT ${component})
endfunction()

# stillframe_install_program(PROGRAM COMPONENT)
function(stillframe_install_program program component)
    install(TARGETS ${program} RUNTIME DESTINATION bin COMPONENT ${component})
    stillframe_man_page(${program} ${component})
    install(FILES completion.bash DESTINATION ${completions} RENAME ${program}
        COMPONENT ${component})
    install(FILES ../LICENSE DESTINATION share/doc/${program} RENAME copyright
        COMPONENT ${component})
endfunction()

if(STILLFRAME_SERVER)
    stillframe_install_program(stillframe server)
    install(DIRECTORY ${STILLFRAME_LIB_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS COMPONENT server
        PATTERN simulator EXCLUDE PATTERN stillframe-player-cl EXCLUDE)
    install(DIRECTORY ../include/stillframe DESTINATION include COMPONENT server)
    install(DIRECTORY ../docs DESTINATION share/doc/stillframe COMPONENT server)
    install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/stillframe COMPONENT server)

    foreach(program stillframe stillframe-player-gl stillframe-player-vk stillframe-player-d3d)
        if(TARGET ${program})
            string(APPEND programs " \"$<TARGET_FILE:${program}>\"")
        endif()
    endforeach()
    install(SCRIPT carry_libraries.cmake ALL_COMPONENTS)
    # These are linked into the players.
    foreach(package glslang-dev spirv-tools libspirv-cross-c-shared-dev libdw-dev)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/stillframe/licences
            RENAME ${package} COMPONENT server OPTIONAL)
    endforeach()
    install(CODE "stillframe_carry_libraries(lib/stillframe/libraries PROGRAMS ${programs})"
        COMPONENT libraries)
endif()
if(STILLFRAME_SERVER AND TARGET stillframe-player-cl)
    install(TARGETS stillframe-player-cl RUNTIME DESTINATION lib/stillframe COMPONENT simulator)
    install(CODE "stillframe_carry_libraries(lib/stillframe/simulator/lib
        PROGRAMS \"$<TARGET_FILE:stillframe-player-cl>\" EXCEPT_THOSE_OF ${programs})"
        COMPONENT simulator_libraries)
    if(EXISTS ${STILLFRAME_FETCHED_DIR}/oclgrind)
        set(CPACK_STILLFRAME_FETCHED_SIMULATOR ON)
        install(DIRECTORY ${STILLFRAME_FETCHED_DIR}/oclgrind/licences
            DESTINATION share/doc/stillframe COMPONENT simulator_libraries)
    endif()
endif()
if(STILLFRAME_CLIENT)
    stillframe_install_program(stillframe-client client)
    install(FILES stillframe-client.desktop DESTINATION share/applications COMPONENT client)
    install(FILES stillframe.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT client)
    install(FILES stillframe.xml DESTINATION share/mime/packages COMPONENT client)
    install(FILES client-licences.txt DESTINATION share/doc/stillframe-client COMPONENT client)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/cpack_generators.cmake)
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
list(REMOVE_ITEM CPACK_COMPONENTS_ALL Unspecified)

set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(ending ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_SERVER_FILE_NAME stillframe-${ending})
set(CPACK_ARCHIVE_SIMULATOR_FILE_NAME stillframe-simulator-${ending})
set(CPACK_ARCHIVE_CLIENT_FILE_NAME stillframe-client-${ending})

set(CPACK_PACKAGE_CONTACT "The Stillframe authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "graphics debugger that holds one frame of a program still")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS
    ${STILLFRAME_LIB_DIR} ${STILLFRAME_LIB_DIR}/simulator/lib)

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME stillframe)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
    "The server and the command line: capture, replay, debug and profile a program's\nframes and kernels.")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS "libgl1-mesa-dri, libvulkan1, ocl-icd-libopencl1, curl")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS "stillframe-client, wine")

set(CPACK_DEBIAN_CLIENT_PACKAGE_NAME stillframe-client)
set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The window, for a server on this machine or another.")
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "qt6-qpa-plugins, stillframe (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS "fonts-dejavu-core, shared-mime-info")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

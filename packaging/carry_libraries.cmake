# Runs while installing. The next release of a distribution has other versions of most libraries,
# so the installed tree carries its own.

# These keep their interface, every system has them, and its drivers and its updates rely on them.
set(STILLFRAME_SYSTEM_LIBRARIES ld-linux[^.]* libc libm libgcc_s "libstdc\\+\\+" libz libzstd
    libssl libcrypto libEGL)
list(TRANSFORM STILLFRAME_SYSTEM_LIBRARIES REPLACE "(.+)" "^\\1\\\\.so")

function(stillframe_install_licence library destination)
    find_program(dpkg_query dpkg-query)
    if(dpkg_query)
        file(REAL_PATH ${library} real)
        cmake_path(GET real FILENAME name)
        execute_process(COMMAND ${dpkg_query} --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
        string(REGEX MATCH "^[^:,]+" owner "${owner}")
    endif()
    if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
        file(INSTALL /usr/share/doc/${owner}/copyright DESTINATION "${destination}" RENAME ${owner})
    endif()
endfunction()

# stillframe_carry_libraries(FOLDER PROGRAMS programs... [EXCEPT_THOSE_OF programs...])
function(stillframe_carry_libraries folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PROGRAMS;EXCEPT_THOSE_OF")
    foreach(list PROGRAMS EXCEPT_THOSE_OF)
        file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${arg_${list}} RESOLVED_DEPENDENCIES_VAR ${list}
            PRE_EXCLUDE_REGEXES ${STILLFRAME_SYSTEM_LIBRARIES})
    endforeach()
    list(REMOVE_ITEM PROGRAMS ${EXCEPT_THOSE_OF} "")
    foreach(library ${PROGRAMS})
        file(REAL_PATH ${library} real)
        cmake_path(GET library FILENAME name)
        file(INSTALL ${real} DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" RENAME ${name})
        stillframe_install_licence(${library} "${CMAKE_INSTALL_PREFIX}/share/doc/stillframe/licences")
    endforeach()
endfunction()

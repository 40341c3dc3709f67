# CPack reads this for each generator. A group of components makes one file.

set(CPACK_COMPONENT_SERVER_GROUP server)
set(CPACK_COMPONENT_CLIENT_GROUP client)
if(CPACK_GENERATOR STREQUAL DEB)
    # A package depends on the system's libraries, where the system has them.
    list(REMOVE_ITEM CPACK_COMPONENTS_ALL libraries)
    if(NOT CPACK_STILLFRAME_FETCHED_SIMULATOR)
        list(REMOVE_ITEM CPACK_COMPONENTS_ALL simulator_libraries)
    endif()
    set(CPACK_COMPONENT_SIMULATOR_GROUP server)
    set(CPACK_COMPONENT_SIMULATOR_LIBRARIES_GROUP server)
else()
    set(CPACK_COMPONENT_LIBRARIES_GROUP server)
    set(CPACK_COMPONENT_SIMULATOR_GROUP simulator)
    set(CPACK_COMPONENT_SIMULATOR_LIBRARIES_GROUP simulator)
    # Each archive unpacks into the same folder.
    set(CPACK_PACKAGING_INSTALL_PREFIX /stillframe-${CPACK_PACKAGE_VERSION})
endif()

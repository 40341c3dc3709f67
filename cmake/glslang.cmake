# The shader debugger reads glslang's syntax tree, which glslang has kept to itself since version
# 14. Where the system's is newer, a pinned one is fetched. It defines the target stillframe_glslang.

set(tree glslang/MachineIndependent/localintermediate.h)
set(fetched ${STILLFRAME_FETCHED_DIR}/glslang)
find_path(STILLFRAME_GLSLANG_HEADERS ${tree} HINTS ${fetched}/include)
if(NOT STILLFRAME_GLSLANG_HEADERS)
    execute_process(COMMAND ${CMAKE_COMMAND} -E env STILLFRAME_BUILD=${PROJECT_BINARY_DIR}
        ${PROJECT_SOURCE_DIR}/scripts/fetch glslang ${STILLFRAME_ARCHITECTURE})
    find_path(STILLFRAME_GLSLANG_HEADERS ${tree} PATHS ${fetched}/include NO_CMAKE_FIND_ROOT_PATH)
endif()
if(NOT STILLFRAME_GLSLANG_HEADERS)
    message(FATAL_ERROR "The OpenGL player needs glslang 12 or 13, and none could be fetched. "
        "Install micromamba, which fetches one; or name the folder of one in CMAKE_PREFIX_PATH.")
endif()

# Debian's CMake package for glslang demands its tools as well, so the libraries are named here.
# A shared libglslang holds the last four.
cmake_path(GET STILLFRAME_GLSLANG_HEADERS PARENT_PATH prefix)
add_library(stillframe_glslang INTERFACE)
target_include_directories(stillframe_glslang SYSTEM INTERFACE ${STILLFRAME_GLSLANG_HEADERS})
foreach(part glslang glslang-default-resource-limits MachineIndependent GenericCodeGen OGLCompiler
        OSDependent)
    find_library(STILLFRAME_LIBRARY_${part} ${part} NO_DEFAULT_PATH
        PATHS ${prefix}/lib/${CMAKE_LIBRARY_ARCHITECTURE} ${prefix}/lib64 ${prefix}/lib)
    if(STILLFRAME_LIBRARY_${part})
        target_link_libraries(stillframe_glslang INTERFACE ${STILLFRAME_LIBRARY_${part}})
    endif()
endforeach()

# No system has these where the player would look.
file(GLOB shared ${prefix}/lib/libglslang*.so.*)
if(shared AND NOT prefix STREQUAL /usr)
    file(COPY ${shared} DESTINATION ${STILLFRAME_LIB_DIR}/libraries)
endif()

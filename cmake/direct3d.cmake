# Direct3D's parts are Windows programs. They are built by MinGW-w64, in a project of their own for
# each bitness.

find_program(STILLFRAME_MINGW64 x86_64-w64-mingw32-g++-posix)
find_program(STILLFRAME_MINGW32 i686-w64-mingw32-g++-posix)
if(NOT STILLFRAME_MINGW64 OR NOT STILLFRAME_MINGW32)
    message(WARNING "Direct3D is left out, since MinGW-w64 is missing. To have it, install "
                    "g++-mingw-w64-x86-64-posix and g++-mingw-w64-i686-posix.")
    return()
endif()

add_subdirectory(wrappers/inject/wine)

find_path(STILLFRAME_FMT_INCLUDE fmt/format.h HINTS ${fmt_DIR}/../../../include REQUIRED)
include(ExternalProject)
foreach(bits 64 32)
    ExternalProject_Add(windows${bits}
        SOURCE_DIR ${PROJECT_SOURCE_DIR}/wrappers/d3d
        BINARY_DIR ${PROJECT_BINARY_DIR}/windows${bits}
        PREFIX ${PROJECT_BINARY_DIR}/CMakeFiles/windows${bits}
        CMAKE_ARGS --log-level=WARNING
            -DCMAKE_SYSTEM_NAME=Windows
            -DCMAKE_CXX_COMPILER=${STILLFRAME_MINGW${bits}}
            -DSTILLFRAME_BUILD=${PROJECT_BINARY_DIR}
            -DSTILLFRAME_FMT_INCLUDE=${STILLFRAME_FMT_INCLUDE}
            -DSTILLFRAME_PYTHON=${STILLFRAME_PYTHON}
            -DSTILLFRAME_QUICK_COMPILE=${STILLFRAME_QUICK_COMPILE}
            -DSTILLFRAME_TESTS=${STILLFRAME_TESTS}
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --parallel 2
        BUILD_ALWAYS ON
        INSTALL_COMMAND "")
endforeach()

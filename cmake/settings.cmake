# Compiler settings and output folders shared by every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    # Relative paths let checkouts in different folders share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE_PROGRAM})
    set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# The server finds wrappers and players in ../lib/stillframe, relative to itself.
set(STILLFRAME_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(STILLFRAME_LIB_DIR ${PROJECT_BINARY_DIR}/lib/stillframe)

# Debian's interpreter: it is the one that sees Debian's Python packages.
set(STILLFRAME_PYTHON /usr/bin/python3 CACHE FILEPATH "Python with glad and pytest")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

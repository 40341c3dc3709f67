# Compiler settings and output folders shared by every target.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")

# The levels of those parts that the preset `quick` optimises less.
foreach(level O0 O1)
    set(STILLFRAME_QUICK_${level} $<$<BOOL:${STILLFRAME_QUICK_COMPILE}>:-${level}>)
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    set(STILLFRAME_ARCHITECTURE amd64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(STILLFRAME_ARCHITECTURE arm64)
else()
    message(FATAL_ERROR "Stillframe builds for x86_64 and aarch64, not ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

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
set(STILLFRAME_FETCHED_DIR ${PROJECT_BINARY_DIR}/fetched) # by scripts/fetch

# stillframe_program(NAME [IN_BIN] SOURCES...): a program of the product. It is the same file in the
# build folder and once installed, and prefers the libraries that the tree carries.
function(stillframe_program name)
    cmake_parse_arguments(PARSE_ARGV 1 arg IN_BIN "" "")
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    set(folder ${STILLFRAME_LIB_DIR})
    if(arg_IN_BIN)
        set(folder ${STILLFRAME_BIN_DIR})
    endif()
    file(RELATIVE_PATH libraries ${folder} ${STILLFRAME_LIB_DIR}/libraries)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder}
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/${libraries})
    target_link_options(${name} PRIVATE LINKER:--enable-new-dtags)
endfunction()

# stillframe_manifest(FILE TARGET...): it offers those to the server, so it comes only after them. A
# build that has not come that far then works without that API.
function(stillframe_manifest file)
    add_custom_command(OUTPUT ${STILLFRAME_LIB_DIR}/${file} DEPENDS ${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${STILLFRAME_LIB_DIR})
    string(REPLACE .wrapper.xml -manifest name ${file})
    add_custom_target(${name} ALL DEPENDS ${STILLFRAME_LIB_DIR}/${file})
    add_dependencies(${name} ${ARGN})
endfunction()

# Debian's interpreter: it is the one that sees Debian's Python packages.
set(STILLFRAME_PYTHON /usr/bin/python3 CACHE FILEPATH "Python with glad and pytest")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

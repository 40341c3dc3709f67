# Wrappers for 32-bit programs. The server names each wrapper as NAME-${PLATFORM}.so, and the loader
# of each process fills in its own platform; so no process is offered a library that it cannot load.

include(CheckCXXSourceCompiles)

# A failure is not cached, so that installing what is missing is enough.
function(stillframe_check_i386 result)
    set(CMAKE_REQUIRED_FLAGS -m32)
    set(CMAKE_REQUIRED_LIBRARIES ${ARGN})
    set(CMAKE_REQUIRED_QUIET ON)
    check_cxx_source_compiles("#include <cerrno>\n#include <string>\nint main() {}" ${result})
    if(NOT ${result})
        unset(${result} CACHE)
    endif()
endfunction()

if(NOT STILLFRAME_ARCHITECTURE STREQUAL amd64)
    set(STILLFRAME_I386 OFF)
endif()
if(STILLFRAME_I386)
    stillframe_check_i386(STILLFRAME_HAS_I386)
    if(NOT STILLFRAME_HAS_I386)
        message(NOTICE "The 32-bit wrappers are left out. To get them, install g++-multilib.")
        set(STILLFRAME_I386 OFF)
    endif()
endif()

# stillframe_i386_twin(NAME EXECUTABLE|MODULE|STATIC TARGET...): one 32-bit target from the sources
# of those targets, with the settings of the first.
function(stillframe_i386_twin name type original)
    if(type STREQUAL EXECUTABLE)
        add_executable(${name})
    else()
        add_library(${name} ${type})
    endif()
    foreach(part ${original} ${ARGN})
        get_target_property(sources ${part} SOURCES)
        get_target_property(folder ${part} SOURCE_DIR)
        list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
        list(FILTER sources EXCLUDE REGEX "\\.inc$")
        target_sources(${name} PRIVATE ${sources})
        add_dependencies(${name} ${part}) # which makes the generated files
    endforeach()
    target_include_directories(${name}
        SYSTEM PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${name}
        PRIVATE _FILE_OFFSET_BITS=64 $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
    # The x87 would change a NaN that passes through it, and old programs align the stack to 4.
    target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_OPTIONS>
        -m32 -msse2 -mfpmath=sse -mincoming-stack-boundary=2 ${STILLFRAME_QUICK_O1} $<$<CONFIG:Release>:-g0>)
    target_link_options(${name} PRIVATE -m32 $<TARGET_PROPERTY:${original},LINK_OPTIONS>)
    # Their sources are linted as part of the originals.
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# stillframe_for_each_platform(WRAPPER TARGET...): the files that ${PLATFORM} leads to.
function(stillframe_for_each_platform wrapper)
    set(stem ${STILLFRAME_LIB_DIR}/lib${wrapper})
    file(MAKE_DIRECTORY ${STILLFRAME_LIB_DIR})
    if(STILLFRAME_ARCHITECTURE STREQUAL arm64)
        file(CREATE_LINK lib${wrapper}.so ${stem}-aarch64.so SYMBOLIC)
        return()
    endif()
    # What the C library calls a 64-bit processor depends on its features.
    foreach(platform x86_64 haswell xeon_phi)
        file(CREATE_LINK lib${wrapper}.so ${stem}-${platform}.so SYMBOLIC)
    endforeach()
    if(NOT STILLFRAME_I386)
        file(CREATE_LINK libstillframe-no-i386.so ${stem}-i686.so SYMBOLIC)
        return()
    endif()
    if(IS_SYMLINK ${stem}-i686.so)
        file(REMOVE ${stem}-i686.so)
    endif()
    stillframe_i386_twin(${wrapper}-i686 MODULE ${wrapper} ${ARGN})
    target_link_libraries(${wrapper}-i686 PRIVATE stillframe_inject_i386)
    set_target_properties(${wrapper}-i686 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})
endfunction()

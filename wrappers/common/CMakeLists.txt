set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# What both a wrapper and its player need.
add_library(stillframe_process STATIC
    loaded_objects.cpp loader_error.cpp next_function.cpp process_info.cpp safe_memory.cpp
    server_socket.cpp)
target_link_libraries(stillframe_process PUBLIC stillframe_protocol)

# What every wrapper carries into its target. An object library, so that no hook is dropped.
add_library(stillframe_wrapper OBJECT
    call_stack.cpp capture_key.cpp clock.cpp clock_hooks.cpp frame_control.cpp server_link.cpp)
target_link_libraries(stillframe_wrapper PUBLIC stillframe_process Threads::Threads)

pkg_check_modules(DW REQUIRED libdw)
add_library(stillframe_player STATIC device_choice.cpp frame_timing.cpp player_loop.cpp symbols.cpp)
target_link_libraries(stillframe_player PUBLIC stillframe_container stillframe_process fmt::fmt)
# libdw works only with the libelf of its own release, and a driver may need the system's. So both
# are linked in, where their archives allow.
list(REMOVE_ITEM DW_STATIC_LIBRARIES pthread)
set(dw_archives)
foreach(name ${DW_STATIC_LIBRARIES} z)
    find_library(STILLFRAME_LIBRARY_${name} NAMES lib${name}.a ${name})
    list(APPEND dw_archives ${STILLFRAME_LIBRARY_${name}})
endforeach()
# The archives of elfutils 0.192 lack some of their own functions.
if(NOT dw_archives MATCHES NOTFOUND)
    include(CheckSourceCompiles)
    set(CMAKE_REQUIRED_LIBRARIES ${dw_archives})
    check_source_compiles(CXX "#include <elfutils/libdwfl.h>
        int main() { return dwfl_module_getsrc(dwfl_addrmodule(dwfl_begin(0), 0), 0) != 0; }"
        STILLFRAME_DW_ARCHIVES_LINK)
    unset(CMAKE_REQUIRED_LIBRARIES)
endif()
if(STILLFRAME_DW_ARCHIVES_LINK)
    target_link_libraries(stillframe_player PRIVATE ${dw_archives})
else()
    target_link_libraries(stillframe_player PRIVATE ${DW_LINK_LIBRARIES})
endif()

# A library that goes into other people's programs, which may bring a libstdc++ or an fmt of their
# own.
function(stillframe_injected_library name)
    add_library(${name} MODULE ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/older_glibc.cpp)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${name} PRIVATE FMT_HEADER_ONLY)
    target_link_options(${name} PRIVATE -static-libstdc++
        LINKER:--exclude-libs,ALL,--gc-sections,-z,defs,-z,now,-z,nodelete)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})
endfunction()

pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb-xinput xcb-res xcb)
pkg_check_modules(WAYLAND REQUIRED IMPORTED_TARGET wayland-client)
stillframe_injected_library(stillframe-keys-x11 keys_x11.cpp)
target_link_libraries(stillframe-keys-x11 PRIVATE PkgConfig::XCB)
stillframe_injected_library(stillframe-keys-wayland keys_wayland.cpp)
target_link_libraries(stillframe-keys-wayland PRIVATE PkgConfig::WAYLAND)

if(STILLFRAME_ARCHITECTURE STREQUAL amd64)
    add_library(stillframe-no-i386 MODULE no_i386.S)
    target_compile_options(stillframe-no-i386 PRIVATE -m32)
    target_link_options(stillframe-no-i386 PRIVATE -m32 -nostdlib)
    set_target_properties(stillframe-no-i386 PROPERTIES
        LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})
endif()

if(STILLFRAME_I386)
    stillframe_i386_twin(stillframe_process_i386 STATIC stillframe_process stillframe_protocol)
    set(libraries_x11 xcb-xinput xcb-res xcb)
    set(libraries_wayland wayland-client)
    foreach(system x11 wayland)
        stillframe_check_i386(STILLFRAME_HAS_I386_${system} ${libraries_${system}})
        if(NOT STILLFRAME_HAS_I386_${system})
            message(NOTICE "32-bit programs get no capture key under ${system}. To get it, install "
                "the i386 development packages of: ${libraries_${system}}")
            continue()
        endif()
        set(keys stillframe-keys-${system})
        stillframe_i386_twin(${keys}-i686 MODULE ${keys})
        target_link_libraries(${keys}-i686 PRIVATE ${libraries_${system}})
        set_target_properties(${keys}-i686 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})
    endforeach()
endif()

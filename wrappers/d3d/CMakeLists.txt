# The Windows side of Direct3D, for one bitness. cmake/direct3d.cmake configures it with MinGW-w64.
cmake_minimum_required(VERSION 3.25)
project(StillframeWindows LANGUAGES CXX)

get_filename_component(root ../.. ABSOLUTE)
math(EXPR bits "${CMAKE_SIZEOF_VOID_P} * 8")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_BUILD}/lib/stillframe/d3d)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set(CMAKE_SHARED_MODULE_PREFIX_CXX "")
find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${root} CCACHE_NOHASHDIR=1 ${CCACHE_PROGRAM})
endif()

# Direct3D 9 lowers the precision of the x87 unit, so 32-bit code must not compute there.
add_compile_options($<IF:$<BOOL:${STILLFRAME_QUICK_COMPILE}>,-O1,-O2>
    -Wall -Wextra -Wno-missing-field-initializers -msse2 -mfpmath=sse -ffile-prefix-map=${root}/=)
add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX=1 FMT_HEADER_ONLY)
add_link_options(-static -s LINKER:--no-insert-timestamp)
include_directories(${root})

# Only fmt's folder, since the host's other headers would hide MinGW's.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${STILLFRAME_FMT_INCLUDE}/fmt ${PROJECT_BINARY_DIR}/include/fmt SYMBOLIC)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/include)

set(generated ${PROJECT_BINARY_DIR}/generated)
include_directories(SYSTEM ${generated})
file(GLOB generator CONFIGURE_DEPENDS registry/*.py registry/*.txt)
add_custom_command(OUTPUT ${generated}/stamp
    BYPRODUCTS ${generated}/d3d_ids.inc ${generated}/d3d_hooks.inc ${generated}/d3d_tables.inc
    COMMAND ${STILLFRAME_PYTHON} -B ${PROJECT_SOURCE_DIR}/registry/emit_tables.py
            ${CMAKE_CXX_COMPILER} ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
    DEPENDS ${generator})
add_custom_target(tables DEPENDS ${generated}/stamp)

# Windows' headers take longer to read than a file to compile, so each part is compiled as one.
function(windows_part name)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} OBJECT ${sources})
    add_dependencies(${name} tables)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

set(os ${root}/base/os/windows)
set(inject ${root}/wrappers/inject)
windows_part(system system/*.cpp ${root}/base/format.cpp
    ${os}/clock.cpp ${os}/environment.cpp ${os}/module.cpp ${os}/process.cpp ${os}/text.cpp)
windows_part(link ${os}/file.cpp ${os}/socket.cpp
    ${root}/protocol/data/*.cpp ${root}/protocol/link/*.cpp ${root}/protocol/link/windows/*.cpp)
windows_part(calls calls/*.cpp contents/*.cpp state/*.cpp)
set(shared system link calls ws2_32 ole32 uuid)

windows_part(injection ${inject}/windows/injection.cpp)
target_compile_definitions(injection PRIVATE STILLFRAME_WRAPPER="stillframe-d3d${bits}.dll")
windows_part(inject ${inject}/clock.cpp ${inject}/frame_*.cpp ${inject}/own_time.cpp
    ${inject}/server_link.cpp ${inject}/take.cpp
    ${inject}/windows/child_processes.cpp ${inject}/windows/clock_hooks.cpp
    ${inject}/windows/imports.cpp ${inject}/windows/quiet_thread.cpp)
windows_part(hooks capture/hooks/*.cpp)
windows_part(capture capture/*.cpp capture/snapshot/*.cpp capture/tracking/*.cpp)
add_library(stillframe-d3d${bits} MODULE)
target_link_libraries(stillframe-d3d${bits} PRIVATE hooks capture inject injection ${shared} winmm)
target_link_options(stillframe-d3d${bits} PRIVATE LINKER:--exclude-all-symbols)

add_executable(stillframe-start${bits} ${inject}/windows/start_main.cpp)
target_link_libraries(stillframe-start${bits} PRIVATE injection system)

# A capture is the same for either bitness, so one player does.
if(bits EQUAL 64)
    set(core ${root}/player)
    windows_part(core ${root}/base/text.cpp ${core}/backend.cpp ${core}/device_choice.cpp
        ${core}/mesh_builder.cpp ${core}/player_loop.cpp ${core}/recording.cpp ${core}/serve.cpp)
    windows_part(core_debug ${core}/debug/*.cpp)
    windows_part(core_inspect ${core}/fidelity/*.cpp ${core}/inspect/*.cpp ${core}/profile/*.cpp)
    windows_part(replay replay/*.cpp)
    windows_part(backend backend/*.cpp backend/profile/*.cpp player_main.cpp)
    windows_part(inspect backend/inspect/*.cpp backend/shaders/*.cpp)
    windows_part(probes backend/debug/*.cpp backend/mesh/*.cpp)
    add_executable(stillframe-player)
    target_link_libraries(stillframe-player PRIVATE
        core core_debug core_inspect replay backend inspect probes ${shared} gdi32)
endif()

if(STILLFRAME_TESTS)
    add_subdirectory(${root}/tests/programs/d3d tests)
endif()

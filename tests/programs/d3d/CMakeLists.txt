# Built by MinGW-w64, for each bitness: d3d9_64.exe, d3d10_32.exe and so on.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_BUILD}/tests/programs)
add_library(scene_main OBJECT main.cpp process_scenes.cpp twelve.cpp)
add_library(runtime${bits} MODULE runtime.cpp)
set_target_properties(runtime${bits} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

foreach(version 9 10 11)
    set(name d3d${version}_${bits})
    if(version EQUAL 9)
        file(GLOB sources CONFIGURE_DEPENDS nine/*.cpp)
    else()
        file(GLOB sources CONFIGURE_DEPENDS modern/*.cpp)
    endif()
    add_executable(${name} ${sources})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    target_compile_definitions(${name} PRIVATE VERSION=${version})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE scene_main d3d${version} gdi32 winmm)
endforeach()

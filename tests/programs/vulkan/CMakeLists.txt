file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set(compiled)
set(includes)
foreach(shader ${shaders})
    cmake_path(GET shader FILENAME name)
    string(REPLACE . _ name ${name})
    add_custom_command(OUTPUT ${name}.inc DEPENDS ${shader}
        COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 --vn ${name} -o ${name}.inc ${shader})
    list(APPEND compiled ${name}.inc)
    string(APPEND includes "#include <${name}.inc>\n")
endforeach()
# Each of these is compiled with its source and lines. A scene includes those that it needs.
macro(with_source name file)
    add_custom_command(OUTPUT ${name}.inc DEPENDS debugged/${file}
        COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 ${ARGN} --vn ${name} -o ${name}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/debugged/${file})
    list(APPEND compiled ${name}.inc)
endmacro()
foreach(file portable.vert portable.frag lit.frag blur.comp patch.tesc patch.tese twice.geom)
    string(REPLACE . _ name ${file})
    with_source(${name} ${file} -g)
endforeach()
with_source(lit_extended lit.frag -gVS)
with_source(lit_hlsl lit.hlsl -g -D -Od -S frag -e main)
file(CONFIGURE OUTPUT vulkan_shaders.inc CONTENT "${includes}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
test_program(vulkan_scenes "${sources};${compiled}" program_basics vulkan X11 Threads::Threads)
target_include_directories(vulkan_scenes SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(vulkan_scenes PRIVATE ${STILLFRAME_QUICK_O0})

add_library(vulkan_pretend MODULE layer/pretend.cpp layer/pretend_counters.cpp)
set_target_properties(vulkan_pretend PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/programs)
configure_file(layer/pretend.json ${CMAKE_BINARY_DIR}/tests/programs/layers/pretend.json COPYONLY)

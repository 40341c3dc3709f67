# The libraries that read and decompile SPIR-V, as the target stillframe_spirv_libraries, and those
# that compile it, as stillframe_spirv_compiler. The OpenGL player may have a glslang of its own.
# Debian's CMake packages for them demand their tools as well, so they are named here.

function(stillframe_name_libraries target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "HEADERS;NEEDED;OPTIONAL")
    add_library(${target} INTERFACE)
    # A cross build gets them with glslang, since they cannot be installed for two architectures.
    set(fetched ${STILLFRAME_FETCHED_DIR}/glslang)
    foreach(header ${given_HEADERS})
        string(MAKE_C_IDENTIFIER STILLFRAME_SPIRV_${header} folder)
        find_path(${folder} ${header} PATHS ${fetched}/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
        target_include_directories(${target} SYSTEM INTERFACE ${${folder}})
    endforeach()
    set(found)
    foreach(part ${given_NEEDED} ${given_OPTIONAL})
        find_library(STILLFRAME_SPIRV_${part} ${part})
        if(CMAKE_CROSSCOMPILING)
            find_library(STILLFRAME_SPIRV_${part} ${part}
                PATHS ${fetched}/lib/${CMAKE_LIBRARY_ARCHITECTURE} NO_CMAKE_FIND_ROOT_PATH)
        endif()
        if(STILLFRAME_SPIRV_${part})
            list(APPEND found ${STILLFRAME_SPIRV_${part}})
        elseif(part IN_LIST given_NEEDED)
            message(FATAL_ERROR "The players need lib${part}. Install glslang, SPIRV-Tools and "
                "SPIRV-Cross.")
        endif()
    endforeach()
    list(JOIN found , group)
    target_link_libraries(${target} INTERFACE -Wl,--start-group,${group},--end-group)
endfunction()

stillframe_name_libraries(stillframe_spirv_libraries
    HEADERS spirv/unified1/spirv.hpp spirv-tools/libspirv.hpp spirv_cross/spirv_glsl.hpp
    NEEDED SPIRV-Tools spirv-cross-glsl spirv-cross-core)
if(STILLFRAME_VULKAN)
    # A later glslang holds the optional ones itself.
    stillframe_name_libraries(stillframe_spirv_compiler
        HEADERS glslang/SPIRV/GlslangToSpv.h
        NEEDED glslang glslang-default-resource-limits SPIRV SPIRV-Tools-opt SPIRV-Tools
        OPTIONAL MachineIndependent GenericCodeGen OGLCompiler OSDependent HLSL)
endif()

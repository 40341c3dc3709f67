set(CMAKE_CXX_VISIBILITY_PRESET hidden)

pkg_check_modules(DW REQUIRED libdw)
file(GLOB sources CONFIGURE_DEPENDS *.cpp debug/*.cpp export/*.cpp fidelity/*.cpp inspect/*.cpp
    profile/*.cpp reduce/*.cpp shaders/trace/*.cpp symbols/*.cpp symbols/linux/*.cpp)
add_library(stillframe_player STATIC ${sources})
target_compile_options(stillframe_player PRIVATE ${STILLFRAME_QUICK_O1})
target_link_libraries(stillframe_player PUBLIC stillframe_container fmt::fmt)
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

if(STILLFRAME_OPENGL)
    include(${PROJECT_SOURCE_DIR}/cmake/glslang.cmake)
    file(GLOB sources CONFIGURE_DEPENDS shaders/glsl/*.cpp)
    add_library(stillframe_glsl STATIC ${sources})
    target_compile_options(stillframe_glsl PRIVATE ${STILLFRAME_QUICK_O1})
    target_link_libraries(stillframe_glsl PUBLIC stillframe_player stillframe_glslang)
endif()

if(STILLFRAME_OPENGL OR STILLFRAME_VULKAN)
    include(${PROJECT_SOURCE_DIR}/cmake/spirv.cmake)
    file(GLOB sources CONFIGURE_DEPENDS shaders/spirv/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/compiling.cpp$")
    add_library(stillframe_spirv STATIC ${sources})
    target_compile_options(stillframe_spirv PRIVATE ${STILLFRAME_QUICK_O1})
    target_link_libraries(stillframe_spirv PUBLIC stillframe_player stillframe_spirv_libraries)
endif()

if(STILLFRAME_VULKAN)
    add_library(stillframe_spirv_compiling STATIC shaders/spirv/compiling.cpp)
    target_link_libraries(stillframe_spirv_compiling
        PUBLIC stillframe_spirv stillframe_spirv_compiler)
endif()

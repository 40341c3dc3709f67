set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Debian does not ship cl.xml, so the tables come from the headers that Khronos makes of it.
find_path(OPENCL_HEADERS CL/cl_layer.h REQUIRED)
file(GLOB generator CONFIGURE_DEPENDS registry/*.py)
set(tables names functions constants)
list(TRANSFORM tables REPLACE "(.+)" "${generated}/cl_\\1.inc")
add_custom_command(OUTPUT ${tables}
    COMMAND ${STILLFRAME_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/registry/write_tables.py
            ${OPENCL_HEADERS}/CL ${generated}
    DEPENDS ${generator} ${OPENCL_HEADERS}/CL/cl.h ${OPENCL_HEADERS}/CL/cl_ext.h)

file(GLOB wrapper CONFIGURE_DEPENDS
    capture/*.cpp hooks/*.cpp profile/*.cpp trace/*.cpp tracking/*.cpp)
stillframe_injected_library(stillframe-cl ${tables} ${wrapper})
target_include_directories(stillframe-cl SYSTEM PRIVATE ${generated})
target_compile_definitions(stillframe-cl
    PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS)
target_compile_options(stillframe-cl PRIVATE -Wno-deprecated-declarations -Wno-ignored-attributes)
target_link_libraries(stillframe-cl
    PRIVATE stillframe_process Threads::Threads)
target_link_options(stillframe-cl PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/hooks/exports.map)
stillframe_for_each_platform(stillframe-cl)
configure_file(cl.wrapper.xml ${STILLFRAME_LIB_DIR}/cl.wrapper.xml COPYONLY)

# The simulator uses private members of this very version, which has no type information.
find_library(OCLGRIND_LIBRARY oclgrind-21.10 REQUIRED)
find_library(LLVM_LIBRARY LLVM-14 REQUIRED)
find_path(LLVM_HEADERS llvm/IR/Module.h PATHS /usr/lib/llvm-14/include NO_DEFAULT_PATH REQUIRED)
file(GLOB simulator CONFIGURE_DEPENDS simulator/*.cpp)
add_executable(stillframe-player-cl player_main.cpp ${simulator})
target_include_directories(stillframe-player-cl SYSTEM PRIVATE ${LLVM_HEADERS})
target_compile_definitions(stillframe-player-cl PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(stillframe-player-cl PRIVATE -fno-rtti -fno-access-control)
target_link_libraries(stillframe-player-cl
    PRIVATE stillframe_player ${OCLGRIND_LIBRARY} ${LLVM_LIBRARY})
set_target_properties(stillframe-player-cl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})

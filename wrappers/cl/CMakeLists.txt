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

file(GLOB wrapper CONFIGURE_DEPENDS layer/*/*.cpp)
list(FILTER wrapper EXCLUDE REGEX /layer/windows/)
stillframe_injected_library(stillframe-cl ${tables} ${wrapper})
target_include_directories(stillframe-cl SYSTEM PRIVATE ${generated})
target_compile_definitions(stillframe-cl
    PRIVATE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS
        CL_ENABLE_BETA_EXTENSIONS)
target_compile_options(stillframe-cl PRIVATE -Wno-deprecated-declarations -Wno-ignored-attributes)
target_link_libraries(stillframe-cl PRIVATE stillframe_inject)
target_link_options(stillframe-cl PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/hooks/exports.map)
stillframe_for_each_platform(stillframe-cl)
stillframe_manifest(cl.wrapper.xml stillframe-cl)

add_subdirectory(simulator)

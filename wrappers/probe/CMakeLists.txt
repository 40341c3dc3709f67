# It opens the loaders itself, so that it starts where one of them is missing.
add_executable(stillframe-probe main.cpp opencl.cpp opengl.cpp)
target_include_directories(stillframe-probe PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(stillframe-probe PRIVATE CL_TARGET_OPENCL_VERSION=120 EGL_NO_X11)
set_target_properties(stillframe-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_LIB_DIR})

# It opens the loaders itself, so that it starts where one of them is missing.
stillframe_program(stillframe-probe main.cpp opencl.cpp opengl.cpp ../inject/linux/loaded_objects.cpp)
target_include_directories(stillframe-probe PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(stillframe-probe PRIVATE CL_TARGET_OPENCL_VERSION=120 EGL_NO_X11)

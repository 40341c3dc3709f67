add_library(cl_harness STATIC harness.cpp)
target_compile_definitions(cl_harness
    PUBLIC CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_ENABLE_BETA_EXTENSIONS)
target_link_libraries(cl_harness PUBLIC OpenCL Threads::Threads)
test_program(cl_dispatch dispatch.cpp cl_harness)
test_program(cl_new_loader new_loader.cpp cl_harness)
test_program(cl_scenes "scenes.cpp;memory_scenes.cpp;history_scenes.cpp;load_scenes.cpp" cl_harness)

# The driver takes its fault from the name of its file.
add_library(cl_broken_driver MODULE broken_driver.cpp)
target_compile_definitions(cl_broken_driver PRIVATE CL_TARGET_OPENCL_VERSION=300)
add_dependencies(test_programs cl_broken_driver)

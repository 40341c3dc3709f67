# Plain GL programs that know nothing of Stillframe. README.md says what each one does.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
include_directories(${PROJECT_SOURCE_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_custom_target(test_programs)
# test_program(NAME SOURCE LIBRARIES...)
function(test_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(test_programs ${name})
endfunction()

add_library(program_basics STATIC harness/basics.cpp)
add_library(program_harness STATIC harness/drawing.cpp harness/egl_context.cpp harness/scene.cpp)
target_link_libraries(program_harness PUBLIC program_basics EGL OpenGL Threads::Threads)

include(scenes/spirv.cmake)
file(GLOB scenes CONFIGURE_DEPENDS scenes/*.cpp)
test_program(scenes "${scenes};spirv.frag.inc;spirv.vert.inc" program_harness)
target_include_directories(scenes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB frames CONFIGURE_DEPENDS frames/*.cpp)
foreach(source ${frames})
    cmake_path(GET source STEM name)
    test_program(${name} ${source} program_harness)
endforeach()

target_compile_options(one_fault PRIVATE -g)

add_subdirectory(loaders)
if(STILLFRAME_VULKAN)
    add_subdirectory(vulkan)
endif()
if(STILLFRAME_OPENCL)
    add_subdirectory(opencl)
endif()

foreach(name clocks exit_seven forking triggers)
    test_program(${name} process/${name}.cpp triangles_linked OpenGL EGL Threads::Threads)
endforeach()
test_program(woken_waits process/woken_waits.c Threads::Threads)
test_program(habits process/habits.cpp program_harness)
test_program(static_launcher process/static_launcher.c -static)
add_library(nosy_driver MODULE process/nosy_driver.c)
add_library(stopwatch MODULE process/stopwatch.cpp)
add_library(unlucky_heap MODULE process/unlucky_heap.cpp)
add_library(users_locale MODULE process/users_locale.cpp)
test_program(static_program process/static_program.cpp -static)

test_program(glx_windows windows/glx_windows.cpp triangles_linked GL X11)
test_program(egl_x11_window windows/egl_x11_window.cpp triangles_linked GLESv2 EGL X11)
test_program(wayland_window windows/wayland_window.cpp
    triangles_linked GLESv2 EGL wayland-client wayland-egl)

if(STILLFRAME_I386)
    add_subdirectory(i386)
endif()

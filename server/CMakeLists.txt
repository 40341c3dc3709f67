find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(spdlog REQUIRED)
find_package(tinyexr REQUIRED)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)

# Everything but the command line, so that tests can link it.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp */linux/*.cpp opencl/*/*.cpp)
add_library(stillframe_server STATIC ${sources})
target_compile_definitions(stillframe_server PUBLIC STILLFRAME_VERSION="${PROJECT_VERSION}")
set_source_files_properties(launch/wrappers.cpp
    PROPERTIES COMPILE_DEFINITIONS STILLFRAME_LIBRARY_FOLDER="../lib/stillframe")
# The server mostly waits. Its few loops stay fast in a quick build too.
target_compile_options(stillframe_server PUBLIC ${STILLFRAME_QUICK_O0})
file(GLOB journal_readers CONFIGURE_DEPENDS opencl/journal/*.cpp)
if(STILLFRAME_QUICK_COMPILE)
    set_source_files_properties(images/picture.cpp images/texel_views.cpp
        replay/capture.cpp reports/search.cpp ${journal_readers}
        PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endif()
# It compares each picture of a running program with two others.
set_source_files_properties(analysis/flicker.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_link_libraries(stillframe_server
    PUBLIC stillframe_container stillframe_cl_forms fmt::fmt Threads::Threads
    PRIVATE Boost::url OpenSSL::SSL PkgConfig::DEFLATE spdlog::spdlog tinyexr::tinyexr)

stillframe_program(stillframe IN_BIN main.cpp)
target_link_libraries(stillframe PRIVATE stillframe_server CLI11::CLI11)

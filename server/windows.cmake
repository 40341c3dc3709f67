if(NOT with_server)
    return()
endif()
host_headers(boost spdlog CLI)

add_library(server_settings INTERFACE)
target_compile_definitions(server_settings INTERFACE STILLFRAME_VERSION="${STILLFRAME_VERSION}"
    STILLFRAME_LIBRARY_FOLDER="lib" NOGDI SPDLOG_EOL="\\n" BOOST_URL_NO_LIB)
# The server mostly waits.
target_compile_options(server_settings INTERFACE -Wa,-mbig-obj
    $<$<BOOL:${STILLFRAME_QUICK_COMPILE}>:-O0>)
target_link_libraries(server_settings INTERFACE container pugixml xxhash deflate tinyexr openssl)

add_executable(stillframe)
set_target_properties(stillframe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${tree})
target_link_libraries(stillframe PRIVATE entry link mswsock crypt32)
function(server_part kind name)
    cmake_language(CALL ${kind}_part server_${name} ${ARGN})
    target_link_libraries(server_${name} PUBLIC server_settings)
    target_link_libraries(stillframe PRIVATE server_${name})
endfunction()

file(CONFIGURE OUTPUT ${generated}/boost_url.cpp CONTENT "#include <boost/url/src.hpp>\n")
server_part(portable main main.cpp)
server_part(portable url ${generated}/boost_url.cpp)
server_part(portable forms ${root}/protocol/forms/*.cpp ${root}/wrappers/cl/protocol/*.cpp)
server_part(portable processes debuggee/*.cpp doctor/*.cpp launch/*.cpp replay/*.cpp)
server_part(portable routes routes/*.cpp routing/*.cpp)
server_part(portable http http/*.cpp)
server_part(portable commands commands/*.cpp support/*.cpp)
server_part(portable analysis analysis/*.cpp images/*.cpp)
server_part(portable reports reports/*.cpp)
server_part(portable opencl opencl/*/*.cpp)
server_part(windows system */windows/*.cpp)

add_executable(stillframe-janitor WIN32 ${root}/server/launch/windows/janitor/main.cpp)
target_link_libraries(stillframe-janitor PRIVATE base)

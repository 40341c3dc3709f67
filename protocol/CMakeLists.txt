# Data types and their wire form. It needs no library, so that wrappers can carry it.
add_library(stillframe_protocol STATIC data/capture_info.cpp data/frame_record.cpp
    data/frame_times.cpp data/image.cpp data/image_decoding.cpp data/steps.cpp link/channel.cpp
    link/posix/server_socket.cpp)
target_link_libraries(stillframe_protocol PUBLIC stillframe_base)

# The capture file, for the server and the players.
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
add_library(stillframe_container STATIC file/container.cpp file/export_folder.cpp
    file/pending_file.cpp file/posix/pending_file.cpp)
target_link_libraries(stillframe_container
    PUBLIC stillframe_protocol PRIVATE PkgConfig::ZSTD PkgConfig::XXHASH)

# What people and scripts read: XML, and the text, JSON and CSV forms beside it.
find_package(pugixml REQUIRED)
file(GLOB forms CONFIGURE_DEPENDS forms/*.cpp)
add_library(stillframe_xml STATIC ${forms})
target_link_libraries(stillframe_xml PUBLIC stillframe_protocol pugixml::pugixml PRIVATE fmt::fmt)
set_source_files_properties(data/image.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

# Calls that an API's registry describes as structures.
add_library(stillframe_calls STATIC calls/call_code.cpp calls/call_text.cpp calls/decoding.cpp
    calls/encoding.cpp)
target_link_libraries(stillframe_calls PUBLIC stillframe_protocol)
target_compile_definitions(stillframe_calls PRIVATE FMT_HEADER_ONLY)
# Compiled with its neighbours, container.cpp counts as a header.
target_compile_options(stillframe_container PRIVATE -Wno-subobject-linkage)

# Data types and their wire form. It needs no library, so that wrappers can carry it.
add_library(stillframe_protocol STATIC capture_info.cpp channel.cpp image.cpp)
target_include_directories(stillframe_protocol PUBLIC ${PROJECT_SOURCE_DIR})

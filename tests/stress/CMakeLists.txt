# scripts/stress builds the fuzzers with clang. Here they are only compiled, to be linted.
file(GLOB fuzzers fuzz/*.cpp)
add_library(fuzzers OBJECT ${fuzzers})
target_link_libraries(fuzzers PRIVATE stillframe_server stillframe_gl stillframe_vk stillframe_spirv)

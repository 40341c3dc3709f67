# A project of its own, since libFuzzer comes with clang. What each fuzzer aims at is compiled here,
# with the sanitizers; the rest comes from the ordinary build in STILLFRAME_BUILD.
cmake_minimum_required(VERSION 3.25)
project(StillframeFuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -gline-tables-only)
add_link_options(${sanitizers})
add_compile_definitions(EGL_NO_X11 _GLIBCXX_ASSERTIONS)
include_directories(${root}
    ${STILLFRAME_BUILD}/wrappers/gl/generated ${STILLFRAME_BUILD}/wrappers/gl/generated/include)
file(GLOB archives ${STILLFRAME_BUILD}/protocol/*.a ${STILLFRAME_BUILD}/server/*.a
    ${STILLFRAME_BUILD}/wrappers/gl/*_gl.a
    ${STILLFRAME_BUILD}/wrappers/cl/protocol/*.a ${STILLFRAME_BUILD}/base/*.a
    ${STILLFRAME_BUILD}/player/*.a)

# fuzzer(NAME SOURCES...)
function(fuzzer name)
    list(TRANSFORM ARGN PREPEND ${root}/)
    file(GLOB sources ${ARGN})
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${sources})
    # fmt comes first, or its functions would pull in the archives' copies of these sources.
    target_link_libraries(${name}_fuzzer -Wl,--no-as-needed fmt -Wl,--start-group ${archives} -Wl,--end-group
        boost_url crypto deflate dw elf pugixml spdlog ssl tinyexr xxhash zstd)
endfunction()

fuzzer(capture protocol/file/container.cpp protocol/data/capture_info.cpp protocol/data/image.cpp
    wrappers/gl/calls/*.cpp wrappers/gl/replay/capture_file.cpp
    wrappers/gl/replay/storage_targets.cpp player/recording.cpp)
fuzzer(vulkan protocol/calls/*.cpp wrappers/vk/calls/*.cpp wrappers/vk/contents/pieces.cpp
    wrappers/vk/replay/capture_file.cpp wrappers/vk/replay/survey.cpp
    wrappers/vk/replay/tables.cpp wrappers/vk/replay/bound_sets.cpp
    wrappers/vk/backend/recording.cpp wrappers/vk/backend/targets.cpp wrappers/vk/state/*state.cpp
    wrappers/vk/state/program.cpp wrappers/vk/state/descriptors.cpp wrappers/vk/state/blocks.cpp
    player/shaders/spirv/module.cpp player/shaders/spirv/reflection.cpp)
# A program may leave any bits in an enum that Vulkan ignores, and its capture keeps them. Without
# -fstrict-enums, no compiler assumes a range.
target_compile_options(vulkan_fuzzer PRIVATE -fno-sanitize=enum)
target_include_directories(vulkan_fuzzer SYSTEM PRIVATE ${STILLFRAME_BUILD}/wrappers/vk/generated)
fuzzer(wire protocol/link/channel.cpp protocol/data/image.cpp base/text.cpp protocol/forms/xml.cpp
    protocol/forms/form.cpp protocol/forms/xml_forms.cpp protocol/forms/text_forms.cpp)
fuzzer(url server/routing/url.cpp server/routing/router.cpp server/routing/request.cpp
    server/support/value.cpp server/support/words.cpp server/launch/command_words.cpp server/http/file_part.cpp
    server/http/addresses.cpp)

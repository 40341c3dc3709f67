find_package(Boost 1.81 REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(spdlog REQUIRED)

# Everything but the command line, so that tests can link it.
add_library(stillframe_server STATIC
    commands/capture.cpp
    commands/replay.cpp
    commands/serve.cpp
    commands/watched_program.cpp
    http/exchange.cpp
    http/http_server.cpp
    launch/children.cpp
    launch/environment.cpp
    launch/executable.cpp
    launch/process_facts.cpp
    launch/program.cpp
    launch/signals.cpp
    launch/wrappers.cpp
    log.cpp
    picture.cpp
    private_folder.cpp
    replay/capture.cpp
    replay/player.cpp
    replay/player_process.cpp
    routes/api_routes.cpp
    routes/frame_capture.cpp
    routes/frame_debugger.cpp
    routes/frame_profiler.cpp
    routes/index_page.cpp
    routes/logger.cpp
    routes/pictures.cpp
    routes/server_routes.cpp
    routes/time_control.cpp
    routing/listings.cpp
    routing/node.cpp
    routing/request.cpp
    routing/router.cpp
    routing/url.cpp
    target/capture_store.cpp
    target/link.cpp
    target/process_table.cpp
    target/reception.cpp
    target/target.cpp
    target/target_notices.cpp
    value.cpp
    words.cpp)
target_compile_definitions(stillframe_server PUBLIC STILLFRAME_VERSION="${PROJECT_VERSION}")
# The server mostly waits, so it is built for a short build rather than for speed.
target_compile_options(stillframe_server PUBLIC $<$<CONFIG:Release>:-O0>)
set_source_files_properties(picture.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_link_libraries(stillframe_server
    PUBLIC stillframe_container stillframe_xml fmt::fmt Threads::Threads
    PRIVATE Boost::url PNG::PNG spdlog::spdlog)

add_executable(stillframe main.cpp)
target_link_libraries(stillframe PRIVATE stillframe_server CLI11::CLI11)
set_target_properties(stillframe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_BIN_DIR})

find_package(Qt6 REQUIRED COMPONENTS Network Test)
add_compile_options($<$<CONFIG:Release>:-O0>)

add_library(client_user STATIC user.cpp)
target_link_libraries(client_user PUBLIC client_views Qt6::Test)

# Off screen, against a server that can be made to misbehave.
add_executable(client_tests
    fake_server.cpp
    frame_facts_test.cpp
    main.cpp
    models_test.cpp
    replies_test.cpp
    trace_walk_test.cpp
    window_test.cpp)
target_link_libraries(client_tests PRIVATE client_user GTest::gmock Qt6::Network)
add_test(NAME client_tests COMMAND client_tests)

# Against the real server. tests/e2e/test_client.py runs it, under an X server.
add_executable(client_scenarios
    scenarios.h context_scenarios.cpp frame_scenarios.cpp kernel_scenarios.cpp session_scenarios.cpp
    shader_scenarios.cpp view_scenarios.cpp)
set_target_properties(client_scenarios PROPERTIES AUTOMOC ON)
target_link_libraries(client_scenarios PRIVATE client_user ${QSCINTILLA_LIBRARY})

# tests/e2e/test_remote.py runs it.
add_executable(client_remote remote.cpp)
target_link_libraries(client_remote PRIVATE client_user)

# tests/bench/client.py runs it.
add_executable(client_bench bench.cpp)
target_link_libraries(client_bench PRIVATE client_user)

# scripts/screenshot runs it.
add_executable(client_screenshot screenshot.cpp)
target_link_libraries(client_screenshot PRIVATE client_user)

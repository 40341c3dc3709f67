find_package(Qt6 REQUIRED COMPONENTS Network Test)

add_executable(client_tests
    fake_server.cpp
    main.cpp
    models_test.cpp
    window_test.cpp)
target_link_libraries(client_tests
    PRIVATE client_views stillframe_xml GTest::gmock Qt6::Network Qt6::Test)
add_test(NAME client_tests COMMAND client_tests)

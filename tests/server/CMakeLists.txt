stillframe_unit_test(server_test routing_test.cpp target_test.cpp value_test.cpp
    LIBRARIES stillframe_server)

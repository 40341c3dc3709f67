stillframe_unit_test(server_test routing_test.cpp target_test.cpp value_test.cpp
    LIBRARIES stillframe_server)

# For tests/e2e/test_faults.py.
add_library(faulty_driver MODULE faulty_driver.cpp)

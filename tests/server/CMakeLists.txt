stillframe_unit_test(server_test alignment_test.cpp analysis_test.cpp block_queue_test.cpp
    capabilities_test.cpp flicker_test.cpp look_back_test.cpp routing_test.cpp search_test.cpp
    slowdown_test.cpp target_test.cpp value_test.cpp
    LIBRARIES stillframe_server)

stillframe_unit_test(round_trip_test round_trip_test.cpp LIBRARIES stillframe_server rapidcheck)
set_tests_properties(round_trip_test PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

# For tests/e2e/test_faults.py.
add_library(faulty_driver MODULE faulty_driver.cpp)
# For tests/e2e/test_reduce.py.
add_library(picky_driver MODULE picky_driver.cpp)
# For tests/e2e/test_stillframe_exe.py.
add_library(faulty_wine_driver MODULE faulty_wine_driver.cpp)

# For tests/e2e/test_profiling.py.
add_library(counting_driver MODULE
    counting_driver/amd.cpp counting_driver/driver.cpp counting_driver/intel.cpp)
target_include_directories(counting_driver PRIVATE ${PROJECT_SOURCE_DIR})

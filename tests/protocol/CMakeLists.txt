stillframe_unit_test(protocol_test container_test.cpp forms_test.cpp replies_test.cpp wire_test.cpp
    LIBRARIES stillframe_container stillframe_cl_forms)

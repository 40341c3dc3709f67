stillframe_unit_test(gl_calls_test gl_calls_test.cpp LIBRARIES stillframe_gl)

stillframe_unit_test(process_test process_test.cpp LIBRARIES stillframe_process)

stillframe_unit_test(gl_state_test gl_state_test.cpp LIBRARIES stillframe_gl EGL)

stillframe_unit_test(player_test device_choice_test.cpp frame_timing_test.cpp
    LIBRARIES stillframe_player)

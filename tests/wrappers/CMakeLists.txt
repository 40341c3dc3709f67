stillframe_unit_test(gl_calls_test gl_calls_test.cpp LIBRARIES stillframe_gl)
target_compile_options(gl_calls_test PRIVATE -O0)

# The server and the client show a kernel's capture even where OpenCL's wrapper is not built.
add_library(stillframe_cl_forms STATIC kernel_forms.cpp kernel_text.cpp)
target_link_libraries(stillframe_cl_forms PUBLIC stillframe_xml PRIVATE fmt::fmt)

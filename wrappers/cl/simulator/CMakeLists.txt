# The simulator uses private members of this very version, which has no type information.
set(fetched ${STILLFRAME_FETCHED_DIR}/oclgrind)
find_library(OCLGRIND_LIBRARY oclgrind-21.10 HINTS ${fetched}/lib)
find_path(OCLGRIND_HEADERS oclgrind/WorkItem.h HINTS ${fetched}/include)
find_library(LLVM_LIBRARY NAMES libLLVM-14.so.1 LLVM-14 HINTS ${fetched}/lib)
find_path(LLVM_HEADERS llvm/IR/Module.h
    PATHS ${fetched}/include/llvm-14 /usr/lib/llvm-14/include NO_DEFAULT_PATH)
if(NOT (OCLGRIND_LIBRARY AND OCLGRIND_HEADERS AND LLVM_LIBRARY AND LLVM_HEADERS))
    message(NOTICE "The simulator, which checks and steps through OpenCL kernels, is left out: it "
        "needs Oclgrind 21.10 and LLVM 14. To get them, run this, and then CMake again:\n"
        "  STILLFRAME_BUILD='${PROJECT_BINARY_DIR}' scripts/fetch oclgrind")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stillframe_program(stillframe-player-cl ${sources})
target_include_directories(stillframe-player-cl SYSTEM
    PRIVATE ${LLVM_HEADERS} ${LLVM_HEADERS}/../llvm-c-14 ${OCLGRIND_HEADERS})
target_compile_definitions(stillframe-player-cl PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(stillframe-player-cl PRIVATE -fno-rtti -fno-access-control)
target_link_libraries(stillframe-player-cl
    PRIVATE stillframe_player ${OCLGRIND_LIBRARY} ${LLVM_LIBRARY})

# The old kind of path also serves the libraries' own needs. LLVM looks in $ORIGIN/../lib instead,
# which gives the folder its name.
set_property(TARGET stillframe-player-cl APPEND PROPERTY INSTALL_RPATH $ORIGIN/simulator/lib)
target_link_options(stillframe-player-cl
    PRIVATE LINKER:--disable-new-dtags,-rpath-link,${fetched}/lib)
if(EXISTS ${fetched})
    file(MAKE_DIRECTORY ${STILLFRAME_LIB_DIR})
    file(CREATE_LINK ../../fetched/oclgrind ${STILLFRAME_LIB_DIR}/simulator SYMBOLIC)
endif()

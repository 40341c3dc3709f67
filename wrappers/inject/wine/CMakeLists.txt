# The Linux side of Direct3D: what starts Wine, and carries its links to the server.
add_library(stillframe_bridge STATIC loopback.cpp wine.cpp)
target_link_libraries(stillframe_bridge PUBLIC stillframe_protocol Threads::Threads)
stillframe_program(stillframe-wine launcher_main.cpp)
stillframe_program(stillframe-player-d3d player_main.cpp confinement.cpp)
target_link_libraries(stillframe-wine PRIVATE stillframe_bridge)
target_link_libraries(stillframe-player-d3d PRIVATE stillframe_bridge stillframe_container)
file(MAKE_DIRECTORY ${STILLFRAME_LIB_DIR}/as-wine)
file(CREATE_LINK ../stillframe-wine ${STILLFRAME_LIB_DIR}/as-wine/wine SYMBOLIC)

function(direct3d_manifest api description extra)
    string(TOLOWER ${api} file)
    configure_file(d3d.wrapper.xml.in ${STILLFRAME_LIB_DIR}/${file}.wrapper.xml @ONLY)
endfunction()
direct3d_manifest(DX9 "Direct3D 9 and 9Ex" "")
direct3d_manifest(DX10 "Direct3D 10 and 10.1" "")
direct3d_manifest(DX11 "Direct3D 11" "")
direct3d_manifest(DXGI "The swap chains of Direct3D 10 and 11"
    "<partOf>DX11</partOf><partOf>DX10</partOf>")

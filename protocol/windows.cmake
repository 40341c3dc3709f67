windows_part(link data/*.cpp link/*.cpp link/windows/*.cpp)
target_link_libraries(link PUBLIC base)

if(with_server)
    add_library(container STATIC ${root}/protocol/file/container.cpp
        ${root}/protocol/file/export_folder.cpp ${root}/protocol/file/pending_file.cpp
        ${root}/protocol/file/windows/pending_file.cpp)
    target_link_libraries(container PUBLIC base PRIVATE zstd xxhash)
endif()

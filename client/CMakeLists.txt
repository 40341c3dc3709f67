find_package(Qt6 REQUIRED COMPONENTS Concurrent Network Widgets)
find_package(pugixml REQUIRED)
set(CMAKE_AUTOMOC ON)

# Each library may use only the one before it.
add_library(client_connection STATIC
    connection/local_server.cpp
    connection/replies.cpp
    connection/server_link.cpp)
target_link_libraries(client_connection
    PUBLIC stillframe_protocol Qt6::Core PRIVATE Qt6::Concurrent Qt6::Network pugixml::pugixml)

add_library(client_models STATIC
    models/captured_frame.cpp
    models/counter_table.cpp
    models/draw_tree.cpp
    models/session.cpp)
target_link_libraries(client_models PUBLIC client_connection Qt6::Gui)

add_library(client_views STATIC
    views/counter_view.cpp
    views/draw_list.cpp
    views/fidelity_view.cpp
    views/main_window.cpp
    views/picture_view.cpp
    views/start_page.cpp)
target_link_libraries(client_views PUBLIC client_models Qt6::Widgets)

add_executable(stillframe-client main.cpp)
target_link_libraries(stillframe-client PRIVATE client_views)
set_target_properties(stillframe-client PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${STILLFRAME_BIN_DIR})

find_package(Qt6 REQUIRED COMPONENTS Charts Concurrent Network Widgets)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
set(CMAKE_AUTOMOC ON)
if(CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this, ccache passes over whatever uses a precompiled header.
    list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()

# Parsing Qt's headers would take most of the build, so each library precompiles them.
function(client_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.h)
    add_library(client_${name} STATIC ${sources})
    target_precompile_headers(client_${name} PRIVATE ${ARGN})
endfunction()

# Each library may use only the one before it.
client_library(connection <QtCore>)
target_link_libraries(client_connection
    PUBLIC stillframe_cl_forms Qt6::Gui PRIVATE Qt6::Concurrent Qt6::Network)
client_library(models <QtCore> <QImage>)
target_link_libraries(client_models PUBLIC client_connection PRIVATE stillframe_container)
client_library(views <QtWidgets>)
target_link_libraries(client_views
    PUBLIC client_models Qt6::Widgets PRIVATE Qt6::Charts ${QSCINTILLA_LIBRARY})
file(GLOB manual CONFIGURE_DEPENDS ../README.md ../CHANGELOG.md ../docs/*.md ../docs/*.png)
qt_add_resources(client_views manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
target_compile_options(client_views PRIVATE ${STILLFRAME_QUICK_O0})

stillframe_program(stillframe-client IN_BIN main.cpp)
target_compile_definitions(stillframe-client PRIVATE STILLFRAME_VERSION="${PROJECT_VERSION}")
target_link_libraries(stillframe-client PRIVATE client_views)
# In every build, since the one for Windows has no client whose names it could check.
stillframe_join_files_in(.)

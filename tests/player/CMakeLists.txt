file(GLOB sources CONFIGURE_DEPENDS *.cpp)
stillframe_unit_test(player_test ${sources} LIBRARIES stillframe_player)

backseat_library(input_seat
  SOURCES disturbance_log.cc focus_keeper.cc grab_keeper.cc seat_guard.cc
  DEPS common_rpc)
set_target_properties(input_seat PROPERTIES UNITY_BUILD ON)

backseat_test(seat_test SOURCES focus_keeper_test.cc seat_guard_test.cc DEPS input_seat)

# Adds ConnectToSeat. On a Mac, input_platform has it.
if(NOT APPLE)
  add_subdirectory(x11)
endif()

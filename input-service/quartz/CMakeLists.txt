backseat_library(input_quartz
  SOURCES
    key_layout.cc lent_focus.cc post_planner.cc post_sink.cc quartz_accessibility.cc quartz_seat.cc
    quartz_window_system.cc
  DEPS common_macos input_ax input_logic)
set_target_properties(input_quartz PROPERTIES UNITY_BUILD ON)

backseat_test(quartz_test
  SOURCES post_planner_test.cc quartz_desktop_test.cc
  DEPS input_quartz)

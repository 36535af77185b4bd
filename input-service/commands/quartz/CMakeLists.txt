backseat_library(input_quartz_commands
  SOURCES launch_plan.cc pasteboard.cc quartz_window_control.cc
  DEPS input_clipboard_rules input_quartz)
set_target_properties(input_quartz_commands PROPERTIES UNITY_BUILD ON)

backseat_test(quartz_commands_test SOURCES quartz_commands_test.cc DEPS input_quartz_commands)

backseat_library(input_clipboard_rules SOURCES clipboard_rules.cc DEPS common_model)

backseat_library(input_commands
  SOURCES app_commands.cc clipboard_commands.cc clipboard_turns.cc desktop_commands.cc
    selection_menus.cc window_commands.cc
  DEPS input_clipboard_rules input_seat)
set_target_properties(input_commands PROPERTIES UNITY_BUILD ON)

add_subdirectory(quartz)
# Adds ConnectToWindowControl, MakeLauncher and ConnectToClipboard.
add_subdirectory(${BACKSEAT_PLATFORM})

backseat_test(commands_test SOURCES clipboard_test.cc commands_test.cc DEPS input_commands)

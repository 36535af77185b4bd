add_subdirectory(elements)
add_subdirectory(keys)

backseat_library(input_logic
  SOURCES
    batch.cc click_spacing.cc dispatcher.cc guard_gate.cc hand.cc key_place.cc planner.cc
    recovery_notes.cc route_choice.cc seat_turn.cc step_sender.cc target_checks.cc toolkit.cc
  DEPS common_rpc common_model input_keys)
set_target_properties(input_logic PROPERTIES UNITY_BUILD ON)

add_subdirectory(ax)
add_subdirectory(quartz)

# Defines input_platform, which has ConnectToWindowSystem.
add_subdirectory(${BACKSEAT_PLATFORM})
add_subdirectory(seat)
add_subdirectory(commands)

backseat_program(backseat-input
  SOURCES main.cc
  DEPS common_rpc input_commands input_elements input_logic input_platform input_seat)

backseat_test(input_test
  SOURCES
    click_spacing_test.cc dispatcher_test.cc guard_gate_test.cc planner_test.cc
    recovery_notes_test.cc route_choice_test.cc
  DEPS input_logic)

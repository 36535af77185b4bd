target_sources(input_commands PRIVATE
  app_keys.cc clipboard_heir.cc clipboard_keeper.cc clipboard_switch.cc front_hold.cc
  persons_input.cc selection_content.cc selection_owner.cc selection_reader.cc window_usher.cc
  wine_clipboard.cc x11_clipboard.cc x11_launcher.cc x11_window_control.cc)
target_link_libraries(input_commands PUBLIC input_platform)

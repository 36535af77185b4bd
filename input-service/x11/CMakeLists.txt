pkg_check_modules(XCB_INPUT REQUIRED IMPORTED_TARGET GLOBAL
  libsystemd xcb-damage xcb-randr xcb-record xcb-screensaver xcb-shape xcb-xfixes xcb-xinput
  xcb-xkb xcb-xtest xkbcommon xkbcommon-x11)

backseat_library(input_platform
  SOURCES
    barriers.cc channel_sink.cc drag_escort.cc foreground_channel.cc input_holes.cc
    key_binding.cc key_relay.cc keymap.cc keysyms.cc process_rest.cc real_keyboard.cc
    screen_queries.cc sent_event_channel.cc shortcuts.cc virtual_channel.cc virtual_seat.cc
    virtual_seat_pool.cc x11_window_system.cc xtest_device.cc
    app_menus.cc borrowed_seat.cc double_click_time.cc input_method.cc key_recipient.cc key_traps.cc
    note_seal.cc noted_press.cc pretended_focus.cc spawn_app.cc spawn_detached.cc
    watchdog_link.cc window_order.cc
  DEPS input_logic common_x11 common_x11 PkgConfig::SODIUM PkgConfig::XCB_INPUT)
# The files are small and share their headers, so together they compile in a fraction of the time.
set_target_properties(input_platform PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)

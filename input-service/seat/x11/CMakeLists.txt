target_sources(input_seat PRIVATE
  decoy.cc key_trap.cc menus.cc seat_events.cc watchdog.cc x11_seat.cc)
target_link_libraries(input_seat PUBLIC input_platform)

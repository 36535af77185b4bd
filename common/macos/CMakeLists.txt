target_sources(common PRIVATE peer_check.mm)
target_link_libraries(common PUBLIC "-framework Foundation" "-framework Security")

# For the capture and input services. The coordinator never links a window system.
backseat_library(common_macos
  SOURCES lock_screen.mm main_loop.mm window_list.mm
  DEPS common common_window_list "-framework AppKit" "-framework CoreGraphics")

pkg_check_modules(XCB_CAPTURE REQUIRED IMPORTED_TARGET
  pixman-1 xcb-composite xcb-damage xcb-randr xcb-shape xcb-shm xcb-xinput)

backseat_library(capture_platform
  SOURCES
    image_reader.cc marked_copy.cc persons_presses.cc surface_watch.cc survey.cc window_tree.cc
    x11_platform.cc
  DEPS capture_core common_x11 common_x11 PkgConfig::XCB_CAPTURE)

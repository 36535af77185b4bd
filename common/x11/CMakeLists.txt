target_sources(common PRIVATE confined_mark.cc main_loop.cc peer_check.cc)

pkg_check_modules(XCB_COMMON REQUIRED IMPORTED_TARGET GLOBAL xcb xcb-randr xcb-res)

# For the capture and input services. The coordinator never links a window system.
backseat_library(common_x11
  SOURCES connection.cc monitors.cc owners.cc popups.cc property.cc top_levels.cc
  DEPS common PkgConfig::XCB_COMMON)

backseat_test(common_x11_test
  SOURCES popups_test.cc
  DEPS common_x11)

pkg_check_modules(SAVER_BUS REQUIRED IMPORTED_TARGET GLOBAL libsystemd)

backseat_library(common_x11_lock
  SOURCES lock_screen.cc saver_services.cc
  DEPS common_x11 PkgConfig::SAVER_BUS)

pkg_check_modules(MIRROR_X11 REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg pangocairo xcb-shape)

target_sources(backseat_mirror PRIVATE cairo_canvas.cc tile_window.cc x11_screen.cc)
target_link_libraries(backseat_mirror PRIVATE common_x11 PkgConfig::MIRROR_X11)

if(BUILD_TESTING)
  backseat_program(mirror-host
    SOURCES ${PROJECT_SOURCE_DIR}/tests/fixtures/x11/mirror_host.cc
    DEPS backseat::mirror common_x11)
  set_target_properties(mirror-host PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
